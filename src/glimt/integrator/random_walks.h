#pragma once

// The subsurface walks that a worker has under way. They take their steps together, apart from other paths.

#include <glimt/accel/surface.h>
#include <glimt/integrator/sink.h>
#include <glimt/sampling/random_walk.h>

namespace glimt::inline GLIMT_ISA {

/// A ray that hits a surface from outside, along its normal, at the point where a walk leaves.
template <class F>
struct WalkExit {
    Query<F> query;
    Hit<F> hit;
    Path<F> path;
};

/// What a walk needs at each step.
template <class F>
struct WalkStep {
    /// The outward one at its start.
    Vector<F> normal;
    WalkTechnique<F> technique;
    F collisions, length;
    Sampler<F> sampler;
    UintOf<F> object;
    /// Of its `WalkStart`.
    UintOf<F> slot;
};

/// What it needs only at its end.
template <class F>
struct WalkStart {
    /// At its start, which is where a lost walk leaves.
    WalkExit<F> exit;
    WalkMedium<F> medium;
    F first_cosine;
    Point<F> origin;
    /// 1 if it came in through a front, and else -1.
    F side;
};

template <class F>
struct Walk {
    Query<F> query;
    WalkStep<F> step;
    WalkStart<F> start;
};

/// `outward` is the surface's normal, or its opposite.
inline WalkExit<Float> exit_at(const Surface<Float>& surface, Vector<Float> outward, Hit<Float> hit, Float time,
                               const Path<Float>& path) {
    hit.t = 8.0f * surface.error_bound;
    hit.material = surface.material;
    return {{{surface.position + outward * hit.t, -outward}, infinity<Float>, time}, hit, path};
}

class RandomWalks {
  public:
    void push(const Walk<Float>& walks, Bool keep) { waiting_.push(walks, keep); }

    [[nodiscard]] size_t size() const { return active_.size + waiting_.waiting().size(); }
    [[nodiscard]] bool is_empty() const { return size() == 0 && exits.waiting().empty(); }

    /// Takes a step of as many as a queue holds, and gives their number.
    [[gnu::noinline]] uint32_t step(const World& world) {
        activate();
        const uint32_t count = active_.size;
        for (uint32_t i = 0; i < count; ++i) objects_[i] = active_.records[i].object;
        world.accelerator.intersect(active_.rays(), {.ignores_opacity = true, .objects = objects_.data()},
                                    hits_.data());
        for (uint32_t i = 0; i < count; ++i) {
            const bool has_ended = hits_[i].instance != none || active_.records[i].collisions >= most_collisions;
            ended_.push_if(has_ended, i);
            colliding_.push_if(!has_ended, i);
        }
        ended_.drain([&](Batch batch) { leave(world, batch); });
        active_.size = 0;  // Those that go on move down, over records that have been read.
        colliding_.drain([&](Batch batch) { collide(batch); });
        return count;
    }

    void for_each_pixel(auto visit) const {
        for (const Walk<float>& walk : waiting_.waiting()) visit(walk.start.exit.path.pixel);
        for (uint32_t i = 0; i < active_.size; ++i) visit(starts_[active_.records[i].slot].exit.path.pixel);
        for (const WalkExit<float>& exit : exits.waiting()) visit(exit.path.pixel);
    }

    RayStack<WalkExit> exits;

  private:
    static constexpr float most_collisions = 512;

    void activate() {
        for (const Walk<float>& walk : waiting_.take(wavefront_size - active_.size)) {
            const uint32_t slot = free_count_ > 0 ? free_slots_[--free_count_] : active_.size;
            starts_[slot] = walk.start;
            active_.queries[active_.size] = walk.query;
            active_.records[active_.size] = walk.step;
            active_.records[active_.size++].slot = slot;
        }
    }

    void release(Uint slot, Bool these) {
        for_each_lane(these, [&](int i) { free_slots_[free_count_++] = lane(slot, i); });
    }

    [[gnu::noinline, gnu::flatten]] void collide(Batch batch) {
        Query<Float> query = gather(active_.queries.data(), batch.index);
        WalkStep<Float> step = gather(active_.records.data(), batch.index);
        step.collisions = step.collisions + 1.0f;
        step.length = step.length + query.t_max;
        step.sampler = branch(step.sampler, branch_of::next_vertex);
        const Vector2<Float> u = uniform2(step.sampler, dimension::direction);
        const Choice<Float> survives = choose(uniform(step.sampler, dimension::walk_distance), step.technique.survival);
        const Float cosine = sample_walk_cosine(step.technique.decay, u.x);
        const Vector2<Float> aside = on_circle(safe_sqrt(1.0f - square(cosine)), u.y);
        query.ray = {at(query.ray, query.t_max),
                     to_world(basis_around(step.normal), Vector<Float>{aside.x, aside.y, cosine})};
        query.t_max = sample_walk_distance(step.technique, cosine, survives.rest);
        active_.push(query, step, batch.is_busy && survives.yes);
        release(step.slot, batch.is_busy && !survives.yes);
    }

    /// A walk is lost if it takes too long, or meets the surface from outside, as it does after it has passed a hole.
    [[gnu::noinline]] void leave(const World& world, Batch batch) {
        const Query<Float> query = gather(active_.queries.data(), batch.index);
        const WalkStep<Float> step = gather(active_.records.data(), batch.index);
        const WalkStart<Float> start = gather(starts_.data(), step.slot);
        const Hit<Float> hit = gather(hits_.data(), batch.index);
        const Bool has_hit = hit.instance != none;
        const Surface<Float> surface = surface_at(world.primitives, select_record(has_hit, query, start.exit.query),
                                                  select_record(has_hit, hit, start.exit.hit));
        const Vector<Float> outward = surface.normal * start.side;
        const Bool is_lost = !has_hit || dot(outward, query.ray.direction) <= 0.0f;
        const Vector<Float> last = select(has_hit, surface.position - query.ray.origin, Vector<Float>{});
        const WalkSummary<Float> summary{step.collisions, step.length + length(last),
                                         dot((query.ray.origin - start.origin) + last, step.normal), start.first_cosine,
                                         dot(query.ray.direction, step.normal)};
        WalkExit<Float> exit =
            select_record(is_lost, start.exit, exit_at(surface, outward, hit, query.time, start.exit.path));
        exit.path.throughput = exit.path.throughput * walk_weight(start.medium, summary, is_lost);
        exits.push(exit, batch.is_busy && max_component(exit.path.throughput) > 0.0f);
        release(step.slot, batch.is_busy);
    }

    RayStack<Walk> waiting_;
    RayQueue<WalkStep> active_;
    std::array<WalkStart<float>, wavefront_size> starts_;
    /// With those of the active walks, they are the first slots without a gap.
    std::array<uint32_t, wavefront_size> free_slots_;
    uint32_t free_count_ = 0;
    std::array<uint32_t, wavefront_size> objects_;
    std::array<Hit<float>, wavefront_size> hits_;
    Bin ended_, colliding_;
};

}  // namespace glimt::inline GLIMT_ISA
