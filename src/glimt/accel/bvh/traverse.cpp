// BVH traversal, compiled once per instruction set. One ray's traversal is a chain of dependent loads and unpredictable
// branches. So dozens of rays are interleaved, one step each, queued by the kind of their next node. The loops then
// have no branches, the rays' steps overlap, and each ray's next node is prefetched before its turn.

#include <glimt/accel/bvh/ray_state.h>
#include <glimt/accel/candidates.h>

#include <memory>

namespace glimt::inline GLIMT_ISA {
namespace {

using bvh::NodeKind;
using bvh::NodeRef;
using bvh::Special;

constexpr uint32_t rays_in_flight = 64;
constexpr uint32_t batch_size = 1024;
constexpr NodeRef end_ref = make_ref(NodeKind::End, 0, 0);
/// How many top stack entries are culled against a new hit. Each stack has as many sentinels below its bottom.
constexpr uint32_t cull_count = 2 * bvh::fan_out;

bool is_blocked(const RayState<float>& state) { return (state.face & state.instance) != none; }

/// Closest-hit traversal if `Nearest`, else any-hit traversal.
template <bool Nearest>
class Traversal {
  public:
    Traversal(const bvh::Tree& tree, const Primitives& primitives, HitRules rules)
        : tree_(tree),
          primitives_(primitives),
          rules_(rules),
          needs_filter_(needs_filter(primitives, rules)),
          stride_((cull_count + tree.stack_depth + bvh::fan_out) / 32 * 32 + 48),  // An odd number of cache lines.
          stacks_(new Word[size_t{2} * stride_ * rays_in_flight]),
          states_(new Line[batch_size + lane_count]) {}

    /// Traces up to `batch_size` rays, from `first` on. `state(i)` then holds the hit of ray i.
    void run(std::span<const Query<float>> queries, size_t first, uint32_t count) {
        queries_ = queries.data() + first;
        first_ = first;
        prepare(count);
        Queues queues{slots_.data()};
        uint32_t started = 0, finished = 0;
        for (; started < min(count, rays_in_flight); ++started) {
            const uint32_t bottom = started * stride_;
            for (uint32_t i = bottom; i < bottom + cull_count; ++i) {
                *stack_at(i).refs = end_ref;
                *stack_at(i).distances = 0;
            }
            start(queues, started, bottom);
        }
        while (finished < count) {
            queues = step_nodes(queues);
            queues = step_leaves(queues);
            for (const uint16_t ray : queues.take(NodeKind::Special)) step_special(queues, ray);
            for (const uint16_t ray : queues.take(NodeKind::End)) {
                ++finished;
                if (started < count) start(queues, started++, state(ray).top / stride_ * stride_);
            }
        }
    }

    [[nodiscard]] RayState<float>& state(uint32_t ray) const { return states_[ray]; }

  private:
    // Local types, so that no library template is instantiated in common with another instruction set.
    struct alignas(bvh::line_size) Line : RayState<float> {};
    struct Word {
        uint32_t value;
    };
    /// A ray that may hit some triangles of its leaf.
    struct NearLeaf {
        uint16_t ray;
        LeafTest::Candidates candidates;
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
        std::span<const uint16_t> take(NodeKind kind) {
            const int shift = 16 * static_cast<int>(kind);
            const auto count = static_cast<uint16_t>((ends - empty) >> shift);
            ends -= uint64_t{count} << shift;
            return {slots + static_cast<uint16_t>(empty >> shift), count};
        }
    };

    /// What the inner loops need, as values that the compiler can keep in registers.
    struct Memory {
        const std::byte* lines;
        Line* states;
        StackPointer stacks;

        [[nodiscard]] const std::byte* at(NodeRef ref) const { return lines + size_t{index_of(ref)} * bvh::line_size; }
        [[nodiscard]] StackPointer stack_at(uint32_t i) const { return {stacks.refs + i, stacks.distances + i}; }

        /// Pops the ray's next node off its stack, prefetches it, and queues the ray by its kind.
        void advance(Queues& queues, uint16_t ray) const {
            const NodeRef ref = stacks.refs[--states[ray].top];
            states[ray].ref = ref;
#pragma GCC unroll 4
            for (size_t line = 0; line < sizeof(bvh::Node); line += bvh::line_size) __builtin_prefetch(at(ref) + line);
            queues.push(kind_of(ref), ray);
        }
    };

    [[nodiscard]] Memory memory() const {
        auto* words = reinterpret_cast<uint32_t*>(stacks_.get());
        return {tree_.lines.get(),
                states_.get(),
                {words, reinterpret_cast<int32_t*>(words + size_t{stride_} * rays_in_flight)}};
    }
    [[nodiscard]] StackPointer stack_at(uint32_t i) const { return memory().stack_at(i); }

    [[nodiscard]] HitRules rules_of(uint32_t ray) const { return for_ray(rules_, first_ + ray); }

    [[gnu::flatten]] void prepare(uint32_t count) {
        for (uint32_t first = 0; first < count; first += lane_count) {
            const Uint index = lane_numbers() + first;
            const Query<Float> query = gather(queries_, select(index < count, index, first));
            const RayState<Float> state{trav_ray(query.ray),
                                        clamp(query.t_max, 0.0f, std::numeric_limits<float>::max()),
                                        none,
                                        none,
                                        none,
                                        tree_.tlas_root,
                                        0U};
            append<RayState>(&states_[first], state, all_lanes<Float>());
        }
        if (primitives_.bounded_count == primitives_.analytics.size()) return;
        for (uint32_t ray = 0; ray < count; ++ray) {
            const Hit<float> plane = nearest_plane(primitives_, queries_[ray], rules_of(ray));
            record(state(ray), plane);
            if (!Nearest && plane.instance != none) state(ray).ref = end_ref;
        }
    }

    void start(Queues& queues, uint32_t ray, uint32_t stack_bottom) {
        state(ray).top = stack_bottom + cull_count;
        queues.push(kind_of(state(ray).ref), ray);
    }

    [[nodiscard, gnu::noinline, gnu::flatten]] Queues step_nodes(Queues queues) const {
        const Memory memory = this->memory();
        const std::span<const uint16_t> rays = queues.take(NodeKind::Node);
        for (const uint16_t ray : rays) {
            RayState<float>& state = memory.states[ray];
            const auto& node = *reinterpret_cast<const bvh::Node*>(memory.at(state.ref));
            const uint32_t top = state.top;
            state.top = top + push_children<Nearest>(state, node, memory.stack_at(top));
        }
        for (const uint16_t ray : rays) memory.advance(queues, ray);
        return queues;
    }

    [[nodiscard, gnu::noinline, gnu::flatten]] Queues step_leaves(Queues queues) const {
        const Memory memory = this->memory();
        const std::span<const uint16_t> rays = queues.take(NodeKind::Leaf);

        std::array<NearLeaf, rays_in_flight> near;
        for (size_t i = 0; i < rays.size(); ++i) {
            const RayState<float>& state = memory.states[rays[i]];
            near[i] = {rays[i], LeafTest(state, memory.at(state.ref)).candidates()};
        }
        // A ray passes through few of a leaf's triangles, so only those get a distance: one of each leaf at a time.
        for (size_t count = rays.size(); (count = pack(near, count)) > 0;) {
            std::array<float, rays_in_flight> distances;
            for (size_t i = 0; i < count; ++i) {
                const RayState<float>& state = memory.states[near[i].ray];
                distances[i] =
                    LeafTest(state, memory.at(state.ref)).distance_to(__builtin_ctz(near[i].candidates.found));
            }
            for (size_t i = 0; i < count; ++i) {
                try_first(memory, near[i], distances[i]);
                const bool is_done = !Nearest && is_blocked(memory.states[near[i].ray]);
                near[i].candidates.found &= is_done ? 0 : near[i].candidates.found - 1;
            }
            for (size_t i = 0; i < count; ++i) cull_stack(memory, memory.states[near[i].ray]);
        }
        for (const uint16_t ray : rays) memory.advance(queues, ray);
        return queues;
    }

    /// Keeps those of the first `count` that have candidates, and gives their number.
    static size_t pack(std::array<NearLeaf, rays_in_flight>& near, size_t count) {
        size_t kept = 0;
        for (size_t i = 0; i < count; ++i) {
            const NearLeaf each = near[i];
            near[kept] = each;
            kept += each.candidates.found != 0 ? 1 : 0;
        }
        return kept;
    }

    static void record(RayState<float>& state, const Hit<float>& hit) {
        state.t = hit.t;
        state.instance = hit.instance;
        state.face = hit.face;
    }

    /// Records the hit on the first of the candidates, if it is the nearest so far.
    void try_first(const Memory& memory, NearLeaf near, float distance) const {
        RayState<float>& state = memory.states[near.ray];
        const LeafTest leaf(state, memory.at(state.ref));
        const int slot = __builtin_ctz(near.candidates.found);
        const uint32_t face = leaf.face_at(slot);
        const auto t = std::bit_cast<int32_t>(distance), so_far = std::bit_cast<int32_t>(state.t);
        // Uses bit masks, since the compiler would turn conditionals into branches.
        const uint32_t is_hit = -(static_cast<uint32_t>(t > 0) & static_cast<uint32_t>(t <= so_far));
        if (t == so_far || ((needs_filter_ ? 1 : near.candidates.unsure >> slot & 1) & is_hit) != 0) [[unlikely]] {
            try_face(near.ray, face);
            return;
        }
        state.t = std::bit_cast<float>(so_far ^ ((so_far ^ t) & is_hit));
        state.face ^= (state.face ^ face) & is_hit;
        state.instance ^= (state.instance ^ state.inst) & is_hit;
    }

    /// The slow path, for a hit that is on an edge, tied, or subject to the any-hit filter.
    [[gnu::noinline]] void try_face(uint32_t ray, uint32_t face) const {
        RayState<float>& state = this->state(ray);
        if (face == state.face && state.inst == state.instance) return;  // Spatial splits repeat faces.
        const Query<float>& query = queries_[ray];
        const uint32_t inst = state.inst == none ? none : primitives_.instances[state.inst].placement;
        const TriangleHit<float> hit = intersect_woop(
            inst == none ? query.ray : to_object_space(primitives_, primitives_.mesh_instances[inst], query),
            triangle_of(primitives_, face));
        if (!hit.found || !is_nearer({hit.t, state.inst, face, 0}, {state.t, state.instance, state.face, 0})) return;
        const uint32_t instance = inst == none ? primitives_.faces[face].instance : state.inst;
        if (!needs_filter_ || accepts_hit(primitives_, query, {hit.t, instance, face, 0}, rules_of(ray)))
            record(state, {hit.t, state.inst, face, 0});
    }

    /// After a leaf: drops stack entries beyond the nearest hit, or ends an occlusion ray that is blocked.
    [[gnu::always_inline]] static void cull_stack(const Memory& memory, RayState<float>& state) {
        if constexpr (Nearest) {
            Distances limits;
            limits.fill(IntN(state.t - FloatN{}));
            uint32_t top = state.top - cull_count;
            const StackPointer from = memory.stack_at(top);
#pragma GCC unroll 2
            for (uint32_t first = 0; first < cull_count; first += bvh::fan_out) {
                const auto distances = load<Distances>(from.distances + first);
                top += compact<true>(memory.stack_at(top), from.refs + first, distances, limits);
            }
            state.top = top;
        } else {
            const uint32_t top = state.top;
            memory.stacks.refs[top] = end_ref;
            state.top = top + (is_blocked(state) ? 1 : 0);
        }
    }

    void step_special(Queues& queues, uint16_t ray) const {
        RayState<float>& state = this->state(ray);
        const uint32_t index = index_of(state.ref);
        switch (static_cast<Special>(detail_of(state.ref))) {
            case Special::Shape: {
                Hit<float> nearest{state.t, state.instance, state.face, 0};
                if (!try_shape(primitives_, index, queries_[ray], rules_of(ray), nearest)) break;
                record(state, nearest);
                cull_stack(memory(), state);
                break;
            }
            case Special::EnterBlas: {
                const MeshInstance& inst = primitives_.mesh_instances[index];
                state.ray = trav_ray(to_object_space(primitives_, inst, queries_[ray]));
                state.inst = inst.instance;
                for (const NodeRef ref :
                     {make_ref(NodeKind::Special, Special::LeaveBlas, 0), tree_.blas_roots[inst.mesh]}) {
                    *stack_at(state.top).refs = ref;
                    *stack_at(state.top++).distances = 0;
                }
                break;
            }
            case Special::LeaveBlas:
                state.ray = trav_ray(queries_[ray].ray);
                state.inst = none;
                break;
        }
        memory().advance(queues, ray);
    }

    const bvh::Tree& tree_;
    const Primitives& primitives_;
    HitRules rules_;
    bool needs_filter_;
    uint32_t stride_;
    std::unique_ptr<Word[]> stacks_;  // NOLINT(modernize-avoid-c-arrays): left uninitialised.
    std::unique_ptr<Line[]> states_;  // NOLINT(modernize-avoid-c-arrays)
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
        for (uint32_t i = 0; i < count; ++i) report(traversal.state(i));
    }
}

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage): bvh.cpp declares them.

void find_nearest(const bvh::Tree& tree, const Primitives& primitives, std::span<const Query<float>> queries,
                  HitRules rules, Hit<float>* hits) {
    traverse<true>(tree, primitives, queries, rules, [&](const RayState<float>& state) {
        const bool is_in_world = state.instance == none && state.face != none;
        *hits++ = {state.t, is_in_world ? primitives.faces[state.face].instance : state.instance, state.face, 0};
    });
}

void find_any(const bvh::Tree& tree, const Primitives& primitives, std::span<const Query<float>> queries,
              HitRules rules, bool* blocked) {
    traverse<false>(tree, primitives, queries, rules,
                    [&](const RayState<float>& state) { *blocked++ = is_blocked(state); });
}

// NOLINTEND(misc-use-internal-linkage)

}  // namespace glimt::inline GLIMT_ISA
