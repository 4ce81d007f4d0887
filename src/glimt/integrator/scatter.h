#pragma once

// What happens at a surface: a shadow ray towards a light, and a new direction for the path.

#include <glimt/bsdf/interiors.h>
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

/// From 0 to 1, whatever the texture holds.
inline Rgb<Float> albedo_at(const Bounce& bounce, const ShadingPoint& point, const PaintRecord<Float>& paint) {
    const Rgb<Float> color = evaluate(paint, bounce.world.textures, point.uv);
    return {clamp(color.r, 0.0f, 1.0f), clamp(color.g, 0.0f, 1.0f), clamp(color.b, 0.0f, 1.0f)};
}

[[gnu::flatten]] inline void scatter_diffuse(const Bounce& bounce, const ShadingPoint& point) {
    const Diffuse<Float> diffuse{albedo_at(bounce, point, point.material.color),
                                 albedo_at(bounce, point, point.material.transmittance)};
    continue_path(bounce, point, point.path, scatter(bounce, point, diffuse));
}

/// For a BSDF that is kept in a table and takes a colour.
template <template <class> class Bsdf>
[[gnu::flatten]] void scatter_colored(const Bounce& bounce, const ShadingPoint& point,
                                      const std::vector<Bsdf<float>>& table) {
    const Bsdf<Float> bsdf =
        with_color(gather(table, point.material.slot), albedo_at(bounce, point, point.material.color));
    continue_path(bounce, point, point.path, scatter(bounce, point, bsdf));
}

[[gnu::flatten]] inline void scatter_dielectric(const Bounce& bounce, const ShadingPoint& point) {
    const Materials& materials = bounce.world.materials;
    Dielectric<Float> glass =
        gather(materials.dielectrics, point.material.slot + select(point.from_behind, Uint(1U), 0U));

    // The table has air outside. Inside another solid the index differs, and its loss curves no longer hold.
    Path<Float> path = point.path;
    const Uint solid = point.material.interior;
    const Uint beyond = select(point.from_behind, leaving(path.interiors, solid), entering(path.interiors, solid));
    const Bool began_inside = point.from_behind && beyond == path.interiors;
    const Uint near = select(began_inside, solid, prevailing(path.interiors, materials.interior_priorities));
    const Uint far = prevailing(beyond, materials.interior_priorities);
    const Bool is_nested = solid != 0U && near != 0U && far != 0U;
    glass.eta =
        select(is_nested, gather(materials.interior_iors, far) / gather(materials.interior_iors, near), glass.eta);
    const Bool is_unseen = abs(glass.eta - 1.0f) < 1e-4f;
    glass.eta = select(is_unseen, 1.0f, glass.eta);
    glass.ggx = {select(is_unseen, 0.0f, glass.ggx.x), select(is_unseen, 0.0f, glass.ggx.y)};
    glass.near_loss.mean = select(is_unseen || is_nested, 0.0f, glass.near_loss.mean);
    glass.far_loss.mean = select(is_unseen || is_nested, 0.0f, glass.far_loss.mean);

    const BsdfSample<Float> scattered = scatter(bounce, point, glass);
    const Bool crosses = scattered.wi.z < 0.0f;
    path.interiors = select(crosses && solid != 0U, beyond, path.interiors);
    path.refraction_gain = select(crosses, path.refraction_gain * square(glass.eta), path.refraction_gain);
    continue_path(bounce, point, path, scattered);
}

}  // namespace glimt::inline GLIMT_ISA
