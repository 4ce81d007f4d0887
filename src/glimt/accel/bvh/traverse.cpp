// Traversal, compiled once for each instruction set. One ray's walk is a chain of loads and of branches that cannot be
// predicted. So dozens of rays take a step each in turn, queued by the kind of their next step: the loops have no
// branches, the steps of different rays overlap, and a ray's next node is in the cache by the time its turn comes.

#include <glimt/accel/bvh/walk.h>
#include <glimt/accel/candidates.h>

#include <memory>

namespace glimt::inline GLIMT_ISA {
namespace {

using bvh::Link;
using bvh::LinkKind;
using bvh::Special;

#ifndef FLIGHT
#define FLIGHT 64
#endif
constexpr uint32_t rays_in_flight = FLIGHT;
constexpr uint32_t batch_size = 1024;
constexpr Link end_link = make_link(LinkKind::End, 0, 0);
/// After a hit, this many of the top links are dropped if they are beyond it. Each stack has as many below its bottom.
constexpr uint32_t sifted = 2 * bvh::fan_out;

/// Finds the nearest hits, or any.
template <bool Nearest>
class Traversal {
  public:
    Traversal(const bvh::Tree& tree, const Primitives& primitives, HitRules rules)
        : tree_(tree),
          primitives_(primitives),
          rules_(rules),
          has_exceptions_(has_exceptions(primitives, rules)),
          stride_((sifted + tree.stack_depth + bvh::fan_out) / 32 * 32 + 48),  // An odd number of cache lines.
          stacks_(new Word[size_t{2} * stride_ * rays_in_flight]),
          walks_(new Line[batch_size + lane_count]) {}

    /// Walks up to `batch_size` rays to their ends. `walk(i)` then has the hit.
    void run(std::span<const Query<float>> queries) {
        queries_ = queries.data();
        const auto count = static_cast<uint32_t>(queries.size());
        prepare(count);
        Queues queues{slots_.data()};
        uint32_t started = 0, finished = 0;
        for (; started < min(count, rays_in_flight); ++started) {
            const uint32_t bottom = started * stride_;
            for (uint32_t i = bottom; i < bottom + sifted; ++i) {
                *stack_at(i).links = end_link;
                *stack_at(i).distances = 0;
            }
            start(queues, started, bottom);
        }
        while (finished < count) {
            queues = step_nodes(queues);
            queues = step_leaves(queues);
            for (const uint16_t ray : queues.take(LinkKind::Special)) step_special(queues, ray);
            for (const uint16_t ray : queues.take(LinkKind::End)) {
                ++finished;
                if (started < count) start(queues, started++, walk(ray).top / stride_ * stride_);
            }
        }
    }

    [[nodiscard]] Walk<float>& walk(uint32_t ray) const { return walks_[ray]; }

  private:
    // Types of this namespace, so that no library code is shared with other instruction sets.
    struct alignas(bvh::line_size) Line : Walk<float> {};
    struct Word {
        uint32_t value;
    };

    /// A queue of rays for each kind of link. The four ends share one register.
    struct Queues {
        static constexpr uint64_t empty = 0x0003'0002'0001'0000 * rays_in_flight;

        uint16_t* slots;
        uint64_t ends = empty;

        void push(uint32_t kind, uint16_t ray) {
            slots[static_cast<uint16_t>(ends >> (16 * kind))] = ray;
            ends += uint64_t{1} << (16 * kind);
        }

        /// Empties a queue. Its rays may be pushed again, each after it has been read.
        std::span<const uint16_t> take(LinkKind kind) {
            const int shift = 16 * static_cast<int>(kind);
            const auto count = static_cast<uint16_t>((ends - empty) >> shift);
            ends -= uint64_t{count} << shift;
            return {slots + static_cast<uint16_t>(empty >> shift), count};
        }
    };

    /// What the inner loops need, as values that the compiler can keep in registers.
    struct Memory {
        const std::byte* lines;
        Line* walks;
        Waiting stacks;

        [[nodiscard]] const std::byte* at(Link link) const { return lines + size_t{index_of(link)} * bvh::line_size; }
        [[nodiscard]] Waiting stack_at(uint32_t i) const { return {stacks.links + i, stacks.distances + i}; }

        /// Takes the ray's next link from below `top`, and queues the ray for it.
        void advance(Queues& queues, uint16_t ray, uint32_t top) const {
            const Link link = stacks.links[top - 1];
            walks[ray].top = top - 1;
            walks[ray].link = link;
            for (size_t line = 0; line < sizeof(bvh::Node); line += bvh::line_size) __builtin_prefetch(at(link) + line);
            queues.push(kind_of(link), ray);
        }
    };

    [[nodiscard]] Memory memory() const {
        auto* words = reinterpret_cast<uint32_t*>(stacks_.get());
        return {tree_.lines.get(),
                walks_.get(),
                {words, reinterpret_cast<int32_t*>(words + size_t{stride_} * rays_in_flight + 0)}};
    }
    [[nodiscard]] Waiting stack_at(uint32_t i) const { return memory().stack_at(i); }

    void prepare(uint32_t count) {
        for (uint32_t first = 0; first < count; first += lane_count) {
            const Uint index = lane_numbers() + first;
            const Query<Float> query = gather(queries_, select(index < count, index, first));
            const Walk<Float> walk{sight_of(query.ray),
                                   clamp(query.t_max, 0.0f, std::numeric_limits<float>::max()),
                                   none,
                                   none,
                                   none,
                                   tree_.root,
                                   0U};
            append<Walk>(&walks_[first], walk, index < UINT32_MAX);
        }
        if (primitives_.bounded_count == primitives_.analytics.size()) return;
        for (uint32_t ray = 0; ray < count; ++ray) {
            const Hit<float> plane = nearest_plane(primitives_, queries_[ray], rules_);
            record(walk(ray), plane);
            if (!Nearest && plane.instance != none) walk(ray).link = end_link;
        }
    }

    void start(Queues& queues, uint32_t ray, uint32_t stack_bottom) {
        walk(ray).top = stack_bottom + sifted;
        queues.push(kind_of(walk(ray).link), ray);
    }

    [[gnu::noinline]] Queues step_nodes(Queues queues) const {
        const Memory memory = this->memory();
        for (const uint16_t ray : queues.take(LinkKind::Node)) {
            const Walk<float>& walk = memory.walks[ray];
            const auto& node = *reinterpret_cast<const bvh::Node*>(memory.at(walk.link));
            const uint32_t top = walk.top;
            memory.advance(queues, ray, top + push_children<Nearest>(walk, node, memory.stack_at(top)));
        }
        return queues;
    }

    [[gnu::noinline]] Queues step_leaves(Queues queues) const {
        struct Pending {
            uint16_t ray;
            Crossings crossings;
        };
        const Memory memory = this->memory();
        std::array<Pending, rays_in_flight> crossed;
        std::array<uint16_t, rays_in_flight> missed;
        uint32_t crossed_count = 0, missed_count = 0;
        for (const uint16_t ray : queues.take(LinkKind::Leaf)) {
            const Walk<float>& walk = memory.walks[ray];
            const Crossings crossings = find_crossings(walk.sight, reinterpret_cast<const float*>(memory.at(walk.link)),
                                                       detail_of(walk.link) + 1);
            crossed[crossed_count] = {ray, crossings};
            missed[missed_count] = ray;
            crossed_count += crossings.any != 0 ? 1 : 0;
            missed_count += crossings.any == 0 ? 1 : 0;
        }
        for (uint32_t i = 0; i < missed_count; ++i) memory.advance(queues, missed[i], memory.walks[missed[i]].top);
        for (uint32_t i = 0; i < crossed_count; ++i) {
            const auto [ray, crossings] = crossed[i];
            Walk<float>& walk = memory.walks[ray];
            measure(ray, walk, reinterpret_cast<const float*>(memory.at(walk.link)), crossings);
            memory.advance(queues, ray, top_after_hit(memory, walk));
        }
        return queues;
    }

    static void record(Walk<float>& walk, const Hit<float>& hit) {
        walk.t = hit.t;
        walk.instance = hit.instance;
        walk.face = hit.face;
    }

    /// Finds how far away the crossed triangles of a leaf are, and keeps the nearest.
    [[gnu::always_inline]] void measure(uint32_t index, Walk<float>& walk, const float* leaf,
                                        Crossings crossings) const {
        const size_t count = detail_of(walk.link) + 1;
        for (uint32_t left = crossings.any; left != 0; left &= left - 1) {
            const int i = __builtin_ctz(left);
            const Hit<float> crossing{distance_to(walk.sight, leaf + i, count), walk.copy,
                                      load<uint32_t>(leaf + 9 * count + i), 0};
            if (has_exceptions_ | ((crossings.unsure >> i & 1) != 0) | (crossing.t == walk.t)) [[unlikely]] {
                if (is_hit(index, crossing)) record(walk, crossing);
                continue;
            }
            const uint32_t better = -static_cast<uint32_t>((crossing.t > 0) & (crossing.t < walk.t));
            const auto blend = [&](uint32_t yes, uint32_t no) { return no ^ ((yes ^ no) & better); };
            walk.t = std::bit_cast<float>(blend(std::bit_cast<uint32_t>(crossing.t), std::bit_cast<uint32_t>(walk.t)));
            walk.instance = blend(crossing.instance, walk.instance);
            walk.face = blend(crossing.face, walk.face);
        }
    }

    /// The whole test, for the rare crossing that is on an edge, tied with the nearest, or open to an exception.
    [[nodiscard, gnu::noinline]] bool is_hit(uint32_t index, Hit<float> crossing) const {
        const Walk<float>& so_far = walk(index);
        if (!is_nearer(crossing, {so_far.t, so_far.instance, so_far.face, 0})) return false;
        Ray<float> ray = queries_[index].ray;
        if (so_far.copy != none)
            ray = to_world(primitives_.copies[primitives_.instances[so_far.copy].placement].to_local, ray);
        if (!intersect_watertight(ray, triangle_of(primitives_, crossing.face)).found) return false;
        if (crossing.instance == none) crossing.instance = primitives_.faces[crossing.face].instance;
        return !has_exceptions_ || counts(primitives_, queries_[index].ray, crossing, rules_);
    }

    /// Clears the stack of what can no longer matter, and gives its new top.
    [[gnu::always_inline]] static uint32_t top_after_hit(const Memory& memory, const Walk<float>& walk) {
        if constexpr (Nearest) {
            const IntRow limit = IntRow(walk.t - Row{});
            uint32_t top = walk.top - sifted;
            const Waiting from = memory.stack_at(top);
#pragma GCC unroll 2
            for (uint32_t first = 0; first < sifted; first += bvh::fan_out) {
                const auto distances = load<Verdicts>(from.distances + first);
                Verdicts beyond;
                for (size_t part = 0; part < beyond.size(); ++part) beyond[part] = distances[part] > limit;
                top += keep<true>(memory.stack_at(top), from.links + first, distances, beyond);
            }
            return top;
        } else {
            const uint32_t top = walk.top;
            const bool is_blocked = (walk.face & walk.instance) != none;
            memory.stacks.links[top] = end_link;
            return top + (is_blocked ? 1 : 0);
        }
    }

    void step_special(Queues& queues, uint16_t ray) const {
        Walk<float>& walk = this->walk(ray);
        const uint32_t index = index_of(walk.link);
        uint32_t top = walk.top;
        switch (static_cast<Special>(detail_of(walk.link))) {
            case Special::Analytic: {
                Hit<float> nearest{walk.t, walk.instance, walk.face, 0};
                if (!try_analytic(primitives_, primitives_.analytics[index], queries_[ray].ray, rules_, nearest)) break;
                record(walk, nearest);
                top = top_after_hit(memory(), walk);
                break;
            }
            case Special::Copy: {
                const MeshCopy& copy = primitives_.copies[index];
                walk.sight = sight_of(to_world(copy.to_local, queries_[ray].ray));
                walk.copy = copy.instance;
                for (const Link link :
                     {make_link(LinkKind::Special, Special::LeaveCopy, 0), tree_.mesh_roots[copy.mesh]}) {
                    *stack_at(top).links = link;
                    *stack_at(top++).distances = 0;
                }
                break;
            }
            case Special::LeaveCopy:
                walk.sight = sight_of(queries_[ray].ray);
                walk.copy = none;
                break;
        }
        memory().advance(queues, ray, top);
    }

    const bvh::Tree& tree_;
    const Primitives& primitives_;
    HitRules rules_;
    bool has_exceptions_;
    uint32_t stride_;
    std::unique_ptr<Word[]> stacks_;  // NOLINT(modernize-avoid-c-arrays): left uninitialised.
    std::unique_ptr<Line[]> walks_;   // NOLINT(modernize-avoid-c-arrays)
    const Query<float>* queries_ = nullptr;
    std::array<uint16_t, size_t{4} * rays_in_flight> slots_{};
};

template <bool Nearest>
void traverse(const bvh::Tree& tree, const Primitives& primitives, std::span<const Query<float>> queries,
              HitRules rules, auto report) {
    Traversal<Nearest> traversal(tree, primitives, rules);
    for (size_t first = 0; first < queries.size(); first += batch_size) {
        const size_t count = min(queries.size() - first, batch_size);
        traversal.run({queries.data() + first, count});
        for (uint32_t i = 0; i < count; ++i) report(traversal.walk(i));
    }
}

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage): bvh.cpp declares them.

void find_nearest(const bvh::Tree& tree, const Primitives& primitives, std::span<const Query<float>> queries,
                  HitRules rules, Hit<float>* hits) {
    traverse<true>(tree, primitives, queries, rules, [&](const Walk<float>& walk) {
        const bool is_in_world = walk.instance == none && walk.face != none;
        *hits++ = {walk.t, is_in_world ? primitives.faces[walk.face].instance : walk.instance, walk.face, 0};
    });
}

void find_any(const bvh::Tree& tree, const Primitives& primitives, std::span<const Query<float>> queries,
              HitRules rules, bool* blocked) {
    traverse<false>(tree, primitives, queries, rules,
                    [&](const Walk<float>& walk) { *blocked++ = (walk.face & walk.instance) != none; });
}

// NOLINTEND(misc-use-internal-linkage)

}  // namespace glimt::inline GLIMT_ISA
