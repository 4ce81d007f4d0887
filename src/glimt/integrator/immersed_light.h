#pragma once

// Light on a surface that lies in a solid, under a face that is parallel to it: a picture against its glass, or the
// floor of a still pool. Its own normal then tells how light is refracted on the way in. Suns and delta lights
// are sampled so, and by nothing else. A shadow ray that meets no such face is lost.

#include <glimt/integrator/flat_glass.h>
#include <glimt/integrator/light_sampling.h>
#include <glimt/integrator/surface_lobe.h>

namespace glimt::inline GLIMT_ISA {

inline bool may_be_immersed(const Bounce& bounce) {
    return bounce.boundaries != nullptr && bounce.world.has_transparent_shadows;
}

[[gnu::noinline]] inline void sample_immersed_light(const Bounce& bounce, const ShadingPoint& point,
                                                    const AnyBsdf& bsdf) {
    const Float ior = gather(bounce.boundaries, point.index).ior;
    const Bool is_immersed = point.is_busy && ior > 1.0f;
    if (!any(is_immersed)) return;
    const Vector<Float> normal = point.near_side;
    const auto inside = [&](Vector<Float> in_air) { return -refract(in_air, normal, ior); };
    const auto value_for = [&](const LightSet& set, const LightSample<Float>& light) {
        const Float cosine = dot(light.direction, normal);
        const Vector<Float> direction = inside(light.direction);
        const BsdfValue<Float> scattered =
            bsdf.evaluate(point.wo, to_local(point.frame, direction), TransportMode::Radiance);
        const Float gain = cosine / dot(direction, normal);
        const Bool counts = set.kind == LightSet::Kind::Sun ? all_lanes<Float>() : light.is_delta;
        return BsdfValue<Float>{
            select(is_immersed && counts && cosine > 0.0f, scattered.value * gain, Spectrum<Float>{}), 0.0f,
            scattered.diffuse * gain};
    };
    Path<Float> path = point.path;
    path.sampler = branch(path.sampler, branch_of::immersed_light);
    const ChosenLight chosen = choose_light(bounce, path, default_entry(), {point.near_origin}, point.time, value_for);
    if (bounce.sink.has_lobe_passes()) note_first_lobe(path, path_flag::first_reflection, chosen.diffuse, chosen.value);
    ShadowRay<Float> ray =
        shadow_ray({{point.near_origin, chosen.span}, chosen.t_max, point.time}, normal, path, chosen);
    ray.query = {{point.near_origin, inside(ray.path.heading)}, infinity<Float>, point.time};
    ray.path.flags = ray.path.flags | path_flag::immersed | path_flag::bent;
    ray.connection.apparent_rate = apparent_rate(ior, normal, ray.path.heading, ray.query.ray.direction);
    bounce.transparent_shadows.push(ray, is_immersed && chosen.is_found);
}

/// Gives a path that has just been reflected the heading that such a shadow ray would have.
[[gnu::noinline]] inline void note_immersion(const Bounce& bounce, const ShadingPoint& point, Bool samples_lights,
                                             Path<Float>& path) {
    const Float ior = gather(bounce.boundaries, point.index).ior;
    const Vector<Float> in_air = refract(-path.heading, -point.near_side, 1.0f / ior);
    const Bool is_immersed =
        samples_lights && ior > 1.0f && dot(path.heading, point.near_side) > 0.0f && length_squared(in_air) > 0.0f;
    path.heading = select(is_immersed, in_air, path.heading);
    path.flags = select(is_immersed, path.flags | path_flag::immersed, path.flags);
}

}  // namespace glimt::inline GLIMT_ISA
