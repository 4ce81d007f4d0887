#pragma once

// Paths that go on through a surface without scattering.

#include <glimt/integrator/surfaces.h>

namespace glimt::inline GLIMT_ISA {

/// Where a ray that goes through the surface starts again.
inline Point<Float> origin_beyond(const Surface<Float>& surface, Vector<Float> direction) {
    return surface.position + surface.normal * copysign(surface.error_bound, dot(surface.normal, direction));
}

/// Queues the rest of the point's ray, for `path`.
[[gnu::noinline]] inline void pass_through(const Bounce& bounce, const ShadingPoint& point, Path<Float> path) {
    const Ray<Float> ray = gather(bounce.paths.queries.data(), point.index).ray;
    const Point<Float> origin = origin_beyond(point.surface, ray.direction);
    path.sampler = branch(path.sampler, branch_of::next_vertex);
    path.travelled = path.travelled + length(origin - ray.origin);
    path.length = point.length;
    path.detour = detour_at(point);
    bounce.next_paths.push({{{origin, ray.direction}, infinity<Float>, point.time}, path},
                           point.is_busy && max_component(path.throughput) > 0.0f && !is_stuck(point));
}

/// For paths that may not scatter, at clear materials that all have this BSDF. Refraction is a scattering, so solid
/// glass stops them.
[[gnu::noinline]] inline void transmit_paths(const Bounce& bounce, BsdfType type, Batch batch) {
    const ShadingPoint point = shading_point(bounce, batch);
    Path<Float> path = point.path;
    const Vector<Float> direction = gather(bounce.paths.queries.data(), batch.index).ray.direction;
    path.medium_stack = stack_beside(bounce, point, dot(point.near_side, direction) < 0.0f);
    if (type != BsdfType::Interface) {
        path.throughput = select(has(point.material, material_flag::has_interior), Spectrum<Float>{},
                                 path.throughput * smooth_lobes_at(bounce, type, point).transmitted);
        if (bounce.sink.has_lobe_passes()) note_first_lobe(path, path_flag::first_transmission);
    }
    pass_through(bounce, point, path);
}

}  // namespace glimt::inline GLIMT_ISA
