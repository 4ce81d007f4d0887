#pragma once

// Rays that go on through a surface without turning.

#include <glimt/integrator/surfaces.h>

namespace glimt::inline GLIMT_ISA {

/// Queues the rest of a ray, from the other side of the surface to the same end.
[[gnu::noinline]] inline void pass_through(const Bounce& bounce, Batch batch, const Surface<Float>& surface,
                                           Path<Float> path) {
    const auto [ray, t_max, time] = gather(bounce.paths.queries.data(), batch.index);
    const Point<Float> origin =
        surface.position + surface.normal * copysign(surface.slack, dot(surface.normal, ray.direction));
    const Vector<Float> rest = at(ray, t_max) - origin;
    const Bool has_end = t_max < infinity<Float>, is_short = has_end && dot(rest, ray.direction) > 0.0f;
    path.sampler = branch(path.sampler, 0);
    path.passage = path.passage + one_crossing;
    path.travelled = path.travelled + length(origin - ray.origin);
    bounce.next_paths.push({{origin, select(is_short, normalize(rest, ray.direction), ray.direction)},
                            select(is_short, length(rest), select(has_end, 0.0f, t_max)),
                            time},
                           path, batch.is_busy && max_component(path.throughput) > 0.0f && !is_stuck(path));
}

/// For rays at clear materials, which all have these lobes.
[[gnu::noinline]] inline void cross_clear(const Bounce& bounce, Lobes lobes, Batch batch) {
    const ShadingPoint point = shading_point(bounce, batch);
    const Bool from_behind =
        dot(point.surface.normal, gather(bounce.paths.queries.data(), batch.index).ray.direction) > 0.0f;
    Path<Float> path = path_beside(bounce.world.materials, point, from_behind, from_behind);
    path.throughput = path.throughput * straight_transmittance(bounce, lobes, point);
    pass_through(bounce, batch, point.surface, path);
}

}  // namespace glimt::inline GLIMT_ISA
