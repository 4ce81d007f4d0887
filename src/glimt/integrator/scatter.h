#pragma once

// What happens at a surface: a shadow ray towards a light, and a new direction for the path.

#include <glimt/integrator/shading_point.h>

namespace glimt::inline GLIMT_ISA {

/// Every group of lights offers a sample, and one of them gets the shadow ray, in proportion to the light that it
/// would bring (Talbot, Cline and Egbert 2005, "Importance Resampling for Global Illumination"). In the open that is as
/// good as sampling them all, and in lanes a sample costs far less than a ray.
template <class Bsdf>
void sample_lights(const Bounce& bounce, const ShadingPoint& point, const Bsdf& bsdf) {
    const Lights& lights = bounce.world.lights;
    const Sampler<Float> sampler = point.path.sampler;
    const Vector2<Float> u = uniform2(sampler, decision::light_point);
    Float u_group = lights.groups.size() > 1 ? uniform(sampler, decision::light_group) : 0.0f;

    Rgb<Float> chosen{};
    Vector<Float> direction{}, span{};
    Float t_max = 0.0f, total = 0.0f;
    for (const LightGroup& group : lights.groups) {
        const Uint member = has_choice(group) ? uniform_bits(sampler, decision::light_member) : 0U;
        const LightSample<Float> light = sample(lights, group, bounce.world.textures, point.near_origin, member, u);
        const Bool shines = max_component(light.weight) > 0.0f;
        if (!any(shines)) continue;
        const BsdfValue<Float> scattered = evaluate(bsdf, point.wo, to_local(point.frame, light.direction));
        const Rgb<Float> brought =
            point.path.throughput * scattered.value * light.weight * mis_weight(light.pdf, scattered.pdf);
        const Float worth = select(shines, max(mean(brought), 0.0f), 0.0f);
        total = total + worth;
        const Choice<Float> take = choose(u_group, select(worth > 0.0f, worth / total, 0.0f));
        u_group = take.rest;
        chosen = select(take.yes, brought, chosen);
        direction = select(take.yes, light.direction, direction);
        span = select(take.yes, light.span, span);
        t_max = select(take.yes, Float(is_infinitely_far(group) ? infinity<Float> : 1.0f), t_max);
    }
    const Point<Float> origin = origin_towards(point, to_local(point.frame, direction), direction);
    span = select(t_max == 1.0f, span + (point.near_origin - origin), span);
    bounce.shadows.push({{origin, span}, t_max, point.time}, {chosen * (total / mean(chosen)), point.path.pixel},
                        point.is_busy && total > 0.0f && is_finite(span));
}

/// Russian roulette: past its first bounce, a path that carries less than a quarter of its light may be ended.
inline Float survival_chance(const Path<Float>& path) {
    const Float weight = max_component(path.throughput) * path.refraction_gain;
    return select(path.depth < 2U, 1.0f, min(4.0f * weight, 1.0f));
}

/// Queues the path's next ray, unless Russian roulette ends it.
inline void continue_path(const Bounce& bounce, const ShadingPoint& point, Path<Float> path,
                          const BsdfSample<Float>& scattered) {
    path.throughput = path.throughput * scattered.weight;
    path.pdf = scattered.pdf;
    path.depth = path.depth + 1U;
    const Float chance = survival_chance(path);
    const Bool survives = max_component(path.throughput) > 0.0f && uniform(path.sampler, decision::roulette) < chance;
    path.throughput = path.throughput * (1.0f / chance);
    path.sampler = branch(path.sampler, 0);

    const Vector<Float> direction = normalize(to_world(point.frame, scattered.wi));
    const Point<Float> origin = origin_towards(point, scattered.wi, direction);
    const Bool is_sound = length_squared(direction) > 0.0f && max_component(abs(origin)) < 1e17f;
    bounce.next_paths.push({{origin, direction}, infinity<Float>, point.time}, path,
                           point.is_busy && survives && is_sound);
}

/// Samples the lights and the BSDF.
template <class Bsdf>
BsdfSample<Float> scatter(const Bounce& bounce, const ShadingPoint& point, const Bsdf& bsdf) {
    if (!bounce.world.lights.groups.empty() && !all(is_smooth(bsdf))) sample_lights(bounce, point, bsdf);
    const Vector2<Float> u = uniform2(point.path.sampler, decision::direction);
    return sample(bsdf, point.wo, {u.x, u.y, uniform(point.path.sampler, decision::side)});
}

}  // namespace glimt::inline GLIMT_ISA
