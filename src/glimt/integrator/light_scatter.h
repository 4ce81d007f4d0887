#pragma once

// A light path's vertex on a surface.

#include <glimt/integrator/camera_scatter.h>
#include <glimt/integrator/light_tracing.h>
#include <glimt/integrator/photons.h>

namespace glimt::inline GLIMT_ISA {

inline void connect_surface_to_camera(const Bounce& bounce, const ShadingPoint& point, const Photon<Float>& photon,
                                      const AnyBsdf& bsdf) {
    using namespace instance_flag;
    Bool is_busy = point.is_busy && !bsdf.is_smooth && (photon.flags & photon_flag::direct) == 0U;
    if (!any(is_busy)) return;
    const CameraSample camera = sample_camera(bounce.world, point.surface.position, point.path.sampler);
    const Uint flags = gather(bounce.world.primitives.instances, point.surface.instance).flags;
    const Uint unseen = flags_if(dot(point.surface.normal, camera.direction) < 0.0f, single_sided) |
                        (hidden_from_camera | shadow_catcher | holdout);
    is_busy = is_busy && camera.is_found && (flags & unseen) == 0U;
    if (!any(is_busy)) return;

    const Vector<Float> wi = to_local(point.frame, camera.direction);
    const AnyBsdf::Value scattered = bsdf.evaluate(point.wo, wi, TransportMode::Importance);
    const Bool is_far = wi.z < 0.0f;
    Path<Float> path = point.path;
    path.flags = path.flags & path_flag::wavelength;
    if (bounce.sink.has_lobe_passes()) {
        note_first_lobe(path, first_lobe_at_surface(is_far), scattered.diffuse, scattered.value);
    }
    if (bounce.world.has_transparent_shadows) path.medium_stack = stack_beside(bounce, point, is_far);
    connect_to_camera(bounce, path, photon, camera, scattered.value * adjoint_factor(point, camera.direction),
                      lobe_at(bounce.world, point, camera.direction, scattered.width), !is_far,
                      select(is_far, point.far_origin, point.near_origin), is_busy);
}

[[gnu::noinline]] inline void scatter_light(const Bounce& bounce, const ShadingPoint& point, const AnyBsdf& bsdf) {
    const LightPass& pass = *bounce.world.light_pass;
    note_first_hit(bounce.world, point.path, point.surface.position, point.is_busy);
    const Photon<Float> photon = photon_at(bounce, point.index, point.path, point.surface);
    if (pass.view != nullptr) connect_surface_to_camera(bounce, point, photon, bsdf);

    const Vector2<Float> u = uniform2(point.path.sampler, dimension::direction);
    AnyBsdf::Sample scattered = bsdf.sample(point.wo, {u.x, u.y, uniform(point.path.sampler, dimension::side)});
    const Vector<Float> direction = normalize(to_world(point.frame, scattered.wi));
    scattered.weight = scattered.weight * adjoint_factor(point, direction);
    scattered.eta = 1.0f;  // Its throughput has no factor for Russian roulette to undo.
    Path<Float> path = point.path;
    const Bool goes_on =
        note_light_vertex(bounce.world, path, photon, lobe_at(bounce.world, point, direction, scattered.width),
                          scattered.wi.z > 0.0f, point.is_busy && !has(scattered, lobe_flag::subsurface));
    if (any(goes_on)) continue_path(bounce, point, path, scattered, scattered.width, goes_on);
}

/// For a path from either end.
template <class Bsdf>
void scatter(const Bounce& bounce, const ShadingPoint& point, const Bsdf& bsdf) {
    if (traces_light_paths(bounce.world)) [[unlikely]] {
        scatter_light(bounce, point, AnyBsdf(bsdf));
    } else {
        scatter_camera_path(bounce, point, bsdf);
    }
}

}  // namespace glimt::inline GLIMT_ISA
