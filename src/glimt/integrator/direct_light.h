#pragma once

// Light sampling, for a point on a surface or in a medium.

#include <glimt/integrator/outlook.h>
#include <glimt/sampling/mis.h>

namespace glimt::inline GLIMT_ISA {

struct ChosenLight {
    Bool is_found;
    /// What it adds to the pixel if nothing is in the way.
    Rgb<Float> light;
    Vector<Float> direction;
    /// The shadow ray's direction and end: 1, or infinity.
    Vector<Float> span;
    Float t_max;
    Uint group;
    /// The light of all the samples that were offered, each times the openness of its group.
    Float promise;
    /// In a world with veils: the light's `normal`, and the BSDF's density over its own.
    Vector<Float> normal;
    Float pdf_ratio;
};

/// Every group of lights offers a sample, and one of them gets the shadow ray, in proportion to the light that it
/// would bring (Talbot, Cline and Egbert 2005, "Importance Resampling for Global Illumination"). In the open that is as
/// good as sampling them all, and in lanes a sample costs far less than a ray.
/// `scatter(group, light)` gives the `BsdfValue` for a light's sample.
ChosenLight choose_light(const World& world, const Path<Float>& path, const Outlook<Float>& outlook,
                         const Receiver<Float>& receiver, Float time, auto scatter) {
    const Lights& lights = world.lights;
    const Vector2<Float> u = uniform2(path.sampler, decision::light_point);
    Float u_group = lights.groups.size() > 1 ? uniform(path.sampler, decision::light_group) : 0.0f;

    Rgb<Float> chosen{};
    Vector<Float> direction{}, span{}, normal{};
    Float t_max = 0.0f, total = 0.0f, chosen_worth = 0.0f, pdf_ratio = 0.0f;
    Uint chosen_group = 0U;
    for (uint32_t g = 0; g < lights.groups.size(); ++g) {
        const LightGroup& group = lights.groups[g];
        const Uint member = group.count > 1 ? uniform_bits(path.sampler, decision::light_member) : 0U;
        const LightSample<Float> light = sample(lights, group, world.textures, receiver, time, member, u);
        const Bool shines = max_component(light.weight) > 0.0f;
        if (!any(shines)) continue;
        const BsdfValue<Float> scattered = scatter(group, light);
        const Rgb<Float> brought =
            path.throughput * scattered.value * light.weight * mis_weight(light.pdf, scattered.pdf);
        const Float openness = outlook.openness[min(size_t{g}, watched_groups - 1)];
        const Float worth = select(shines, max(mean(brought), 0.0f) * openness, 0.0f);
        total = total + worth;
        const Choice<Float> take = choose(u_group, select(worth > 0.0f, worth / total, 0.0f));
        u_group = take.rest;
        chosen = select(take.yes, brought, chosen);
        chosen_worth = select(take.yes, worth, chosen_worth);
        chosen_group = select(take.yes, Uint(g), chosen_group);
        direction = select(take.yes, light.direction, direction);
        span = select(take.yes, light.span, span);
        if (world.has_veils) [[unlikely]] {
            normal = select(take.yes, light.normal, normal);
            pdf_ratio = select(take.yes, scattered.pdf / light.pdf, pdf_ratio);
        }
        t_max = select(take.yes, Float(is_infinitely_far(group) ? infinity<Float> : 1.0f), t_max);
    }
    return {total > 0.0f && is_finite(span),
            chosen * (total / chosen_worth),
            direction,
            span,
            t_max,
            chosen_group,
            total,
            normal,
            pdf_ratio};
}

/// Russian roulette for shadow rays that promise too little to pay for themselves. Pilots trace them all, and note
/// them.
inline void thin_out(const World& world, const Path<Float>& path, ChosenLight& chosen, Bool is_busy) {
    if (follows_forecast(world)) {
        const Float chance = min(chosen.promise * path.emphasis * world.forecast->shadow_rate, 1.0f);
        chosen.is_found = chosen.is_found && uniform(path.sampler, decision::roulette) < chance;
        chosen.light = chosen.light * (1.0f / chance);
    } else if (world.trail != nullptr) [[unlikely]] {
        const Float light = mean(chosen.light);
        for_each_step(world, path, is_busy && chosen.is_found, [&](Step& step, int i) {
            step.unshadowed = lane(light, i);
            step.group = lane(chosen.group, i);
        });
    }
}

/// For a world with veils. It starts where `path` is. `normal` is zero in a medium.
[[gnu::noinline]] inline ShadowRay<Float> shadow_ray(const Query<Float>& query, Vector<Float> normal,
                                                     const Path<Float>& path, const ChosenLight& chosen) {
    const auto [origin, span] = query.ray;
    const Vector<Float> direction = normalize(span, {0.0f, 0.0f, 1.0f});
    const Float size = length(span), distance = select(size > 0.0f, query.t_max * size, 0.0f);
    const auto gradient_of = [&](Vector<Float> n) {
        const Float cosine = dot(n, direction);
        return n * (1.0f / copysign(max(abs(cosine), 0.1f), cosine));
    };
    ShadowRay<Float> ray{{{origin, direction}, distance, query.time},
                         turned(path, direction, 0.0f),
                         {.target = origin + span,
                          .distance = distance,
                          .cosine_gradient = gradient_of(normal) + gradient_of(chosen.normal),
                          .share = 1.0f,
                          .apparent = {},
                          .apparent_rate = {1.0f, 1.0f},
                          .pdf_ratio = chosen.pdf_ratio}};
    ray.path.throughput = chosen.light;
    ray.path.sampler = branch(path.sampler, 2);
    return ray;
}

}  // namespace glimt::inline GLIMT_ISA
