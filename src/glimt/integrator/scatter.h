#pragma once

// Queues the rays that leave a path's vertex on a surface.

#include <glimt/integrator/immersed_light.h>
#include <glimt/integrator/roulette.h>
#include <glimt/integrator/surface_lobe.h>

namespace glimt::inline GLIMT_ISA {

/// Whether a direction was sampled with a greater density than any diffuse lobe has. The camera still sees along such
/// directions, so the background in glass fades as the glass gets rougher.
inline Bool is_sharp(Float pdf) { return pdf > 0.5f; }

[[gnu::noinline, gnu::flatten]] inline void queue_shadow_ray(const Bounce& bounce, const ShadingPoint& point,
                                                             const ChosenLight& chosen) {
    const Bool keep = point.is_busy && chosen.is_found;
    const Bool is_far = leaves_far_side(point, to_local(point.frame, chosen.direction), chosen.direction);
    const Point<Float> origin = origin_towards(bounce, point, chosen.direction, is_far, keep);
    const Vector<Float> span = select(chosen.t_max == 1.0f, chosen.span + (point.near_origin - origin), chosen.span);
    const Query<Float> query{{origin, span}, chosen.t_max, point.time};
    // The common case needs no copy of the path.
    if (!bounce.world.has_transparent_shadows && !bounce.sink.has_lobe_passes()) [[likely]] {
        bounce.shadows.push(bounce.sink, query, point.path, chosen.light, chosen.light_group, keep);
        return;
    }
    Path<Float> path = point.path;
    if (bounce.sink.has_lobe_passes())
        note_first_lobe(path, first_lobe_at_surface(is_far), chosen.diffuse, chosen.value);
    if (bounce.world.has_transparent_shadows) {
        path.medium_stack = stack_beside(bounce, point, is_far);
        bounce.transparent_shadows.push(shadow_ray(query, point.frame.z, path, chosen), keep);
    } else {
        bounce.shadows.push(bounce.sink, query, path, chosen.light, chosen.light_group, keep);
    }
}

/// Where a shadow ray from the last scattering could have come this way too, the path keeps what MIS needs of that.
[[gnu::noinline, gnu::flatten]] inline void follow_shadow_rays(const Bounce& bounce, const ShadingPoint& point,
                                                               const BsdfSample<Float>& scattered, Bool is_far,
                                                               Path<Float>& path) {
    const Path<Float>& arrived = point.path;
    Bool is_followed = has(point.material, material_flag::clear) && has(path, path_flag::delta) &&
                       !has(arrived, path_flag::delta) && !is_stuck(point);
    if (!any(is_followed)) return;
    const Boundary<Float> boundary = boundary_at(bounce, point);
    const Followed followed = followed_at(bounce, point, boundary);
    is_followed = is_followed && ((is_far && followed.transmission) || (!is_far && followed.reflection));

    constexpr uint32_t own = path_flag::camera | path_flag::specular | path_flag::permanent;
    const Uint flags = (path.flags & own) | (flags_behind(arrived, boundary, is_far, path.heading) & ~own);
    const Float apparent = point.distance / select(has(arrived, path_flag::bent), boundary.ior, 1.0f);
    path.flags = select(is_followed, flags, path.flags);
    path.pdf = select(is_followed, arrived.pdf, path.pdf);
    path.depth = select(is_followed && has(scattered, lobe_flag::transparent), arrived.depth, path.depth);
    path.detour = select(is_followed, detour_at(point), 0.0f);
    path.heading = select(is_followed, arrived.heading, path.heading);
    path.travelled = select(is_followed, arrived.travelled + apparent, 0.0f);
}

/// Sets what only some renders need of a path that has just scattered. It is passed by value, so that in the others it
/// can stay in registers.
[[gnu::noinline]] inline Path<Float> with_optional_state(const Bounce& bounce, const ShadingPoint& point,
                                                         const BsdfSample<Float>& scattered, Float width, Bool is_far,
                                                         Path<Float> path) {
    if (has_light_pass(bounce.world)) {
        path.length = point.length;
        if (!traces_light_paths(bounce.world)) {
            note_vertex(path, first_technique(bounce.world, point), lobe_at(bounce.world, point, path.heading, width));
        }
    }
    const Bool is_from_catcher = has(path, path_flag::from_catcher);
    if (bounce.sink.has_lobe_passes()) {
        note_first_lobe(path, first_lobe_at_surface(is_far), scattered.diffuse, scattered.weight);
    }
    if (bounce.world.has_transparent_shadows || bounce.boundaries != nullptr) {
        path.medium_stack = stack_beside(bounce, point, is_far);
    }
    if (bounce.world.has_transparent_shadows) follow_shadow_rays(bounce, point, scattered, is_far, path);
    if (traces_light_paths(bounce.world)) {  // Whether a camera path counts a pane depends on what follows it.
        const Bool is_pane = has(scattered, lobe_flag::transparent) && has(point.material, material_flag::clear);
        path.depth = select(is_pane, point.path.depth, path.depth);
    }
    if (may_be_immersed(bounce)) {
        note_immersion(bounce, point, !is_far && !is_from_catcher && !has(scattered, lobe_flag::delta), path);
    }
    return path;
}

/// Queues the next ray of `arrived`, which is the point's own or a part of it. `width` is that of its lobe, if there
/// is a light pass.
[[gnu::noinline, gnu::flatten]] inline void continue_path(const Bounce& bounce, const ShadingPoint& point,
                                                          const Path<Float>& arrived,
                                                          const BsdfSample<Float>& scattered, Float width, Bool is_busy,
                                                          uint32_t new_flags = 0) {
    const Vector<Float> direction = normalize(to_world(point.frame, scattered.wi));
    const Bool is_far = leaves_far_side(point, scattered.wi, direction);
    const Uint kept_flags = select(is_far, Uint(path_flag::camera | path_flag::specular), path_flag::specular);
    Path<Float> path = after_scattering(arrived, direction, scattered.pdf);
    path.throughput = path.throughput * scattered.weight;
    path.roulette_scale = path.roulette_scale * square(scattered.eta);
    path.flags = path.flags | select(is_sharp(scattered.pdf), arrived.flags & kept_flags, 0U) |
                 flags_if(has(scattered, lobe_flag::delta), path_flag::delta) | new_flags;
    if (bounce.sink.has_lobe_passes() || bounce.world.has_transparent_shadows || bounce.boundaries != nullptr ||
        has_light_pass(bounce.world)) {
        path = with_optional_state(bounce, point, scattered, width, is_far, path);
    }
    queue_path(bounce, path, {origin_towards(bounce, point, direction, is_far, is_busy), direction}, point.time,
               bounce.sink.finite_lanes(scattered.weight, point.surface.material, is_busy), long_path_on_surfaces);
}

}  // namespace glimt::inline GLIMT_ISA
