// BVH traversal, compiled once per instruction set. One ray's traversal is a chain of dependent loads and unpredictable
// branches. So dozens of rays are interleaved, one step each, queued by the kind of their next node. The loops then
// have no branches, the rays' steps overlap, and each ray's next node is prefetched before its turn.

#include <glimt/accel/bvh/walk.h>
#include <glimt/accel/candidates.h>

#include <memory>

namespace glimt::inline GLIMT_ISA {
namespace {

using bvh::Link;
using bvh::LinkKind;
using bvh::Special;

constexpr uint32_t rays_in_flight = 64;
constexpr uint32_t batch_size = 1024;
constexpr Link end_link = make_link(LinkKind::End, 0, 0);
/// How many top stack entries are culled against a new hit. Each stack has as many sentinels below its bottom.
constexpr uint32_t sifted = 2 * bvh::fan_out;

/// Closest-hit traversal if `Nearest`, else any-hit traversal.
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

    /// Traces up to `batch_size` rays, from `first` on. `state(i)` then holds the hit of ray i.
    void run(std::span<const Query<float>> queries, size_t first, uint32_t count) {
        queries_ = queries.data() + first;
        first_ = first;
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
    // Local types, so that no library template is instantiated in common with another instruction set.
    struct alignas(bvh::line_size) Line : Walk<float> {};
    struct Word {
        uint32_t value;
    };

    /// A queue of rays for each kind of node. The four 16-bit tail indices are packed in one register.
    struct Queues {
        static constexpr uint64_t empty = 0x0003'0002'0001'0000 * rays_in_flight;

        uint16_t* slots;
        uint64_t ends = empty;

        void push(uint32_t kind, uint16_t ray) {
            slots[static_cast<uint16_t>(ends >> (16 * kind))] = ray;
            ends += uint64_t{1} << (16 * kind);
        }

        /// Empties a queue and returns its rays. A ray may be pushed again once it has been read.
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

        /// Pops the ray's next node off its stack, prefetches it, and queues the ray by its kind.
        void advance(Queues& queues, uint16_t ray) const {
            const Link link = stacks.links[--walks[ray].top];
            walks[ray].link = link;
#pragma GCC unroll 4
            for (size_t line = 0; line < sizeof(bvh::Node); line += bvh::line_size) __builtin_prefetch(at(link) + line);
            queues.push(kind_of(link), ray);
        }
    };

    [[nodiscard]] Memory memory() const {
        auto* words = reinterpret_cast<uint32_t*>(stacks_.get());
        return {tree_.lines.get(),
                walks_.get(),
                {words, reinterpret_cast<int32_t*>(words + size_t{stride_} * rays_in_flight)}};
    }
    [[nodiscard]] Waiting stack_at(uint32_t i) const { return memory().stack_at(i); }

    [[nodiscard]] HitRules rules_of(uint32_t ray) const { return for_ray(rules_, first_ + ray); }

    [[gnu::flatten]] void prepare(uint32_t count) {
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
            append<Walk>(&walks_[first], walk, all_lanes<Float>());
        }
        if (primitives_.bounded_count == primitives_.analytics.size()) return;
        for (uint32_t ray = 0; ray < count; ++ray) {
            const Hit<float> plane = nearest_plane(primitives_, queries_[ray], rules_of(ray));
            record(walk(ray), plane);
            if (!Nearest && plane.instance != none) walk(ray).link = end_link;
        }
    }

    void start(Queues& queues, uint32_t ray, uint32_t stack_bottom) {
        walk(ray).top = stack_bottom + sifted;
        queues.push(kind_of(walk(ray).link), ray);
    }

    [[nodiscard, gnu::noinline, gnu::flatten]] Queues step_nodes(Queues queues) const {
        const Memory memory = this->memory();
        const std::span<const uint16_t> rays = queues.take(LinkKind::Node);
        for (const uint16_t ray : rays) {
            Walk<float>& walk = memory.walks[ray];
            const auto& node = *reinterpret_cast<const bvh::Node*>(memory.at(walk.link));
            const uint32_t top = walk.top;
            walk.top = top + push_children<Nearest>(walk, node, memory.stack_at(top));
        }
        for (const uint16_t ray : rays) memory.advance(queues, ray);
        return queues;
    }

    [[nodiscard, gnu::noinline, gnu::flatten]] Queues step_leaves(Queues queues) const {
        const Memory memory = this->memory();
        const std::span<const uint16_t> rays = queues.take(LinkKind::Leaf);
        const auto leaf_of = [&](const Walk<float>& walk) {
            return reinterpret_cast<const float*>(memory.at(walk.link));
        };

        std::array<Crossings, rays_in_flight> crossings;
        for (size_t i = 0; i < rays.size(); ++i) {
            const Walk<float>& walk = memory.walks[rays[i]];
            find_crossings(walk, leaf_of(walk), detail_of(walk.link) + 1, crossings[i]);
        }
        for (size_t i = 0; i < rays.size(); ++i) {
            Walk<float>& walk = memory.walks[rays[i]];
            keep_nearest(rays[i], walk, leaf_of(walk) + (bvh::leaf_rows - 1) * (detail_of(walk.link) + 1),
                         crossings[i]);
        }
        for (const uint16_t ray : rays) sift(memory, memory.walks[ray]);
        for (const uint16_t ray : rays) memory.advance(queues, ray);
        return queues;
    }

    static void record(Walk<float>& walk, const Hit<float>& hit) {
        walk.t = hit.t;
        walk.instance = hit.instance;
        walk.face = hit.face;
    }

    /// Records the nearest of a leaf's hits, if there is one. Unless `Nearest`, any of them will do.
    void keep_nearest(uint32_t ray, Walk<float>& walk, const float* faces, const Crossings& crossings) const {
        const auto so_far = std::bit_cast<int32_t>(walk.t);
        const int32_t least = Nearest ? min(least_of(crossings.distances), so_far) : so_far;
        const uint32_t winners = Nearest ? columns_with(crossings.distances, least) : crossings.found;
        const bool is_tied = Nearest && ((winners & (winners - 1)) | (least == so_far ? winners : 0)) != 0;
        if (has_exceptions_ || crossings.unsure != 0 || is_tied) [[unlikely]] {
            try_each(ray, faces, crossings.found);
            return;
        }
        // Uses bit masks, since the compiler would turn conditionals into branches.
        const uint32_t is_hit = -static_cast<uint32_t>(winners != 0);
        walk.t = std::bit_cast<float>(least);
        walk.face ^= (walk.face ^ load<uint32_t>(faces + __builtin_ctz(winners | 0x80))) & is_hit;
        walk.instance ^= (walk.instance ^ walk.copy) & is_hit;
    }

    /// The scalar slow path, for hits that are on an edge, tied, or subject to the any-hit filter.
    [[gnu::noinline]] void try_each(uint32_t ray, const float* faces, uint32_t columns) const {
        Walk<float>& walk = this->walk(ray);
        const Query<float>& query = queries_[ray];
        const uint32_t copy = walk.copy == none ? none : primitives_.instances[walk.copy].placement;
        for (; columns != 0; columns &= columns - 1) {
            const auto face = load<uint32_t>(faces + __builtin_ctz(columns));
            if (face == walk.face && walk.copy == walk.instance) continue;  // Spatial splits repeat faces.
            const TriangleHit<float> hit =
                intersect_watertight(copy == none ? query.ray : within(primitives_, primitives_.copies[copy], query),
                                     triangle_of(primitives_, face));
            if (!hit.found || !is_nearer({hit.t, walk.copy, face, 0}, {walk.t, walk.instance, walk.face, 0})) continue;
            const uint32_t instance = copy == none ? primitives_.faces[face].instance : walk.copy;
            if (!has_exceptions_ || counts(primitives_, query, {hit.t, instance, face, 0}, rules_of(ray)))
                record(walk, {hit.t, walk.copy, face, 0});
        }
    }

    /// After a leaf: drops stack entries beyond the nearest hit, or ends an occlusion ray that is blocked.
    [[gnu::always_inline]] static void sift(const Memory& memory, Walk<float>& walk) {
        if constexpr (Nearest) {
            Distances limits;
            limits.fill(IntRow(walk.t - Row{}));
            uint32_t top = walk.top - sifted;
            const Waiting from = memory.stack_at(top);
#pragma GCC unroll 2
            for (uint32_t first = 0; first < sifted; first += bvh::fan_out) {
                top += keep<true>(memory.stack_at(top), from.links + first, load<Distances>(from.distances + first),
                                  limits);
            }
            walk.top = top;
        } else {
            const uint32_t top = walk.top;
            const bool is_blocked = (walk.face & walk.instance) != none;
            memory.stacks.links[top] = end_link;
            walk.top = top + (is_blocked ? 1 : 0);
        }
    }

    void step_special(Queues& queues, uint16_t ray) const {
        Walk<float>& walk = this->walk(ray);
        const uint32_t index = index_of(walk.link);
        switch (static_cast<Special>(detail_of(walk.link))) {
            case Special::Shape: {
                Hit<float> nearest{walk.t, walk.instance, walk.face, 0};
                if (!try_shape(primitives_, index, queries_[ray], rules_of(ray), nearest)) break;
                record(walk, nearest);
                sift(memory(), walk);
                break;
            }
            case Special::Copy: {
                const MeshCopy& copy = primitives_.copies[index];
                walk.sight = sight_of(within(primitives_, copy, queries_[ray]));
                walk.copy = copy.instance;
                for (const Link link :
                     {make_link(LinkKind::Special, Special::LeaveCopy, 0), tree_.mesh_roots[copy.mesh]}) {
                    *stack_at(walk.top).links = link;
                    *stack_at(walk.top++).distances = 0;
                }
                break;
            }
            case Special::LeaveCopy:
                walk.sight = sight_of(queries_[ray].ray);
                walk.copy = none;
                break;
        }
        memory().advance(queues, ray);
    }

    const bvh::Tree& tree_;
    const Primitives& primitives_;
    HitRules rules_;
    bool has_exceptions_;
    uint32_t stride_;
    std::unique_ptr<Word[]> stacks_;  // NOLINT(modernize-avoid-c-arrays): left uninitialised.
    std::unique_ptr<Line[]> walks_;   // NOLINT(modernize-avoid-c-arrays)
    const Query<float>* queries_ = nullptr;
    size_t first_ = 0;
    std::array<uint16_t, size_t{4} * rays_in_flight> slots_{};
};

template <bool Nearest>
void traverse(const bvh::Tree& tree, const Primitives& primitives, std::span<const Query<float>> queries,
              HitRules rules, auto report) {
    Traversal<Nearest> traversal(tree, primitives, rules);
    for (size_t first = 0; first < queries.size(); first += batch_size) {
        const auto count = static_cast<uint32_t>(min(queries.size() - first, batch_size));
        traversal.run(queries, first, count);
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
