#pragma once

// Next-event estimation (NEE), for a point on a surface or in a medium.

#include <glimt/integrator/etendue.h>
#include <glimt/integrator/training.h>
#include <glimt/sampling/mis.h>

namespace glimt::inline GLIMT_ISA {

struct ChosenLight {
    Bool is_found{};
    /// What it adds to the pixel if nothing is in the way.
    Spectrum<Float> light{};
    Vector<Float> direction{};
    /// The shadow ray's direction and end: 1, or infinity.
    Vector<Float> span{};
    Float t_max{};
    Uint light_set{};
    /// The sum of the candidates' resampling weights: the unshadowed light of each, times its set's visibility.
    Float weight_sum{};
    /// Only with transparent shadows: the light's `normal` and `medium`, and the BSDF's density over its own.
    Vector<Float> normal{};
    Uint medium{};
    Float pdf_ratio{};
    /// Only with a light pass, or for the passes that split the colour: the light's group, number and density, and the
    /// BSDF's value with its diffuse part.
    Uint light_group{}, number{};
    Float pdf{};
    Spectrum<Float> value{}, diffuse{};
};

/// Resampled importance sampling, or RIS (Talbot, Cline and Egbert 2005, "Importance Resampling for Global
/// Illumination"). Every set of lights gives a candidate, and one of them gets the shadow ray, in proportion to its
/// light. In the open that is as good as sampling them all, and in lanes a candidate costs far less than a ray.
/// `scatter(set, light)` gives the `BsdfValue` for a light's sample.
ChosenLight choose_light(const Bounce& bounce, const Path<Float>& path, const CacheEntry<Float>& entry,
                         const Receiver<Float>& receiver, Float time, auto scatter) {
    const World& world = bounce.world;
    const Lights& lights = world.lights;
    const Vector2<Float> u = uniform2(path.sampler, dimension::light_point);
    Float u_set = lights.sets.size() > 1 ? uniform(path.sampler, dimension::light_set) : 0.0f;

    ChosenLight chosen;
    Float chosen_weight = 0.0f;
    for (uint32_t s = 0; s < lights.sets.size(); ++s) {
        const LightSet& set = lights.sets[s];
        const Uint member = set.count > 1 ? uniform_bits(path.sampler, dimension::light_member) : 0U;
        const LightSample<Float> light = sample(lights, set, world.textures, receiver, time, member, u);
        const Bool shines = max_component(light.weight) > 0.0f;
        if (!any(shines)) continue;
        const BsdfValue<Float> scattered = scatter(set, light);
        const Spectrum<Float> unshadowed =
            path.throughput * scattered.value * light.weight * mis_weight(light.pdf, scattered.pdf);
        const Float visibility = entry.visibility[min(size_t{s}, tracked_light_sets - 1)];
        const Float weight = select(shines, max(mean(unshadowed), 0.0f) * visibility, 0.0f);
        chosen.weight_sum = chosen.weight_sum + weight;
        const Choice<Float> take = choose(u_set, select(weight > 0.0f, weight / chosen.weight_sum, 0.0f));
        u_set = take.rest;
        const auto keep = [&](auto& field, const auto& value) { field = select(take.yes, value, field); };
        keep(chosen_weight, weight);
        keep(chosen.light, unshadowed);
        keep(chosen.direction, light.direction);
        keep(chosen.span, light.span);
        keep(chosen.t_max, Float(is_infinitely_far(set) ? infinity<Float> : 1.0f));
        keep(chosen.light_set, Uint(s));
        if (world.has_transparent_shadows) [[unlikely]] {
            keep(chosen.normal, light.normal);
            keep(chosen.medium, light.medium);
            keep(chosen.pdf_ratio, scattered.pdf / light.pdf);
        }
        if (bounce.sink.contributions_per_light() > 1 || has_light_pass(world)) [[unlikely]] {
            keep(chosen.light_group, light.light_group);
            keep(chosen.number, light.number);
            keep(chosen.pdf, light.pdf);
            keep(chosen.value, scattered.value);
            keep(chosen.diffuse, scattered.diffuse);
        }
    }
    chosen.is_found = chosen.weight_sum > 0.0f && is_finite(chosen.span);
    chosen.light = chosen.light * (chosen.weight_sum / chosen_weight);
    return chosen;
}

/// MIS against the techniques that take a light path, for a light that `path` has sampled from `origin`.
[[gnu::noinline]] inline void share_with_light_paths(const World& world, const Path<Float>& arrived,
                                                     Point<Float> origin, const FirstTechnique& first, const Lobe& lobe,
                                                     ChosenLight& chosen) {
    Path<Float> path = after_scattering(arrived, chosen.direction, 0.0f);
    note_vertex(path, first, lobe);
    const Float distance = select(chosen.t_max == 1.0f, length(chosen.span), infinity<Float>);
    const Float weight = path_tracing_weight(
        world, path, {origin, chosen.direction, distance, chosen.number, chosen.pdf, all_lanes<Float>()},
        chosen.is_found);
    chosen.light = chosen.light * weight;
    chosen.weight_sum = chosen.weight_sum * weight;
}

/// Russian roulette for shadow rays that would add little. Training paths trace them all, and record them.
inline void shadow_roulette(const World& world, const Path<Float>& path, ChosenLight& chosen, Bool is_busy) {
    if (has_cache(world)) {
        const Float chance = min(chosen.weight_sum * path.roulette_scale * world.cache->shadow_survival, 1.0f);
        chosen.is_found = chosen.is_found && uniform(path.sampler, dimension::roulette) < chance;
        chosen.light = chosen.light * (1.0f / chance);
    } else if (is_training(world)) [[unlikely]] {
        const Float light = mean(chosen.light);
        for_each_vertex(world, path, is_busy && chosen.is_found, [&](TrainingVertex& vertex, int i) {
            vertex.unshadowed = lane(light, i);
            vertex.light_set = lane(chosen.light_set, i);
        });
    }
}

/// For a world with transparent shadows. It starts where `path` is. `normal` is zero in a medium.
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
                         after_scattering(path, direction, 0.0f),
                         {.target = origin + span,
                          .distance = distance,
                          .cosine_gradient = gradient_of(normal) + gradient_of(chosen.normal),
                          .share = 1.0f,
                          .apparent = {},
                          .apparent_rate = {1.0f, 1.0f},
                          .pdf_ratio = chosen.pdf_ratio,
                          .light_group = chosen.light_group,
                          .medium = chosen.medium}};
    ray.path.throughput = chosen.light;
    ray.path.sampler = branch(path.sampler, branch_of::shadow_ray);
    return ray;
}

}  // namespace glimt::inline GLIMT_ISA
