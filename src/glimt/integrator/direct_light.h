#pragma once

// Light sampling, for a point on a surface or in a medium.

#include <glimt/integrator/queues.h>

namespace glimt::inline GLIMT_ISA {

struct ChosenLight {
    Bool is_found;
    /// What it adds to the pixel if nothing is in the way.
    Rgb<Float> light;
    Vector<Float> direction;
    /// The shadow ray's direction and end: 1, or infinity.
    Vector<Float> span;
    Float t_max;
};

/// Every group of lights offers a sample, and one of them gets the shadow ray, in proportion to the light that it
/// would bring (Talbot, Cline and Egbert 2005, "Importance Resampling for Global Illumination"). In the open that is as
/// good as sampling them all, and in lanes a sample costs far less than a ray.
/// `scatter(group, light)` gives the `BsdfValue` for a light's sample.
ChosenLight choose_light(const World& world, const Path<Float>& path, Point<Float> from, Float time, auto scatter) {
    const Lights& lights = world.lights;
    const Vector2<Float> u = uniform2(path.sampler, decision::light_point);
    Float u_group = lights.groups.size() > 1 ? uniform(path.sampler, decision::light_group) : 0.0f;

    Rgb<Float> chosen{};
    Vector<Float> direction{}, span{};
    Float t_max = 0.0f, total = 0.0f;
    for (const LightGroup& group : lights.groups) {
        const Uint member = has_choice(group) ? uniform_bits(path.sampler, decision::light_member) : 0U;
        const LightSample<Float> light = group.shifts.empty()
                                             ? sample(lights, group, world.textures, from, member, u)
                                             : sample_at(time, lights, group, world.textures, from, member, u);
        const Bool shines = max_component(light.weight) > 0.0f;
        if (!any(shines)) continue;
        const BsdfValue<Float> scattered = scatter(group, light);
        const Rgb<Float> brought =
            path.throughput * scattered.value * light.weight * mis_weight(light.pdf, scattered.pdf);
        const Float worth = select(shines, max(mean(brought), 0.0f), 0.0f);
        total = total + worth;
        const Choice<Float> take = choose(u_group, select(worth > 0.0f, worth / total, 0.0f));
        u_group = take.rest;
        chosen = select(take.yes, brought, chosen);
        direction = select(take.yes, light.direction, direction);
        span = select(take.yes, light.span, span);
        t_max = select(take.yes, Float(is_infinitely_far(group) ? infinity<Float> : 1.0f), t_max);
    }
    return {total > 0.0f && is_finite(span), chosen * (total / mean(chosen)), direction, span, t_max};
}

/// Queues a shadow ray that starts where `path` is, in a world with veils.
[[gnu::noinline]] inline void cast_veiled_shadow(const Bounce& bounce, const Query<Float>& query, Path<Float> path,
                                                 Rgb<Float> light, Bool keep) {
    path.throughput = light;
    path.sampler = branch(path.sampler, 2);
    path.passage = medium_of(path);
    const Float size = length(query.ray.direction);
    bounce.veiled_shadows.push({{query.ray.origin, normalize(query.ray.direction, {0.0f, 0.0f, 1.0f})},
                                select(size > 0.0f, query.t_max * size, 0.0f),
                                query.time},
                               path, keep);
}

}  // namespace glimt::inline GLIMT_ISA
