#pragma once

// Light that paths run into, weighed against the chance that light sampling had of finding it.

#include <glimt/accel/surface.h>
#include <glimt/integrator/flat_glass.h>
#include <glimt/sampling/mis.h>

namespace glimt::inline GLIMT_ISA {

/// That of the path's direction for MIS. It is infinite where glass has turned it out of the reach of shadow rays.
inline Float density_of(const Path<Float>& path) {
    return select(has(path, path_flag::bent | path_flag::emerged), infinity<Float>, path.pdf);
}

/// The same for suns. It is zero where they are left to `sample_immersed_light`.
inline Float density_for_suns(const Path<Float>& path) {
    return select((path.flags & (path_flag::bent | path_flag::emerged)) == path_flag::emerged, 0.0f, density_of(path));
}

/// From a direction that was picked with the given density.
inline Rgb<Float> environment_light(const Lights& lights, Vector<Float> direction, Float time, Float density) {
    Rgb<Float> sum{};
    for (size_t i = 0; i < lights.environments.size(); ++i) {
        const EnvironmentValue<Float> seen =
            evaluate(lights.environments[i], turned_back(lights, lights.shifts_of_environments[i], direction, time));
        sum = sum + seen.radiance * mis_weight(density, seen.pdf);
    }
    return sum;
}

inline Rgb<Float> sunlight(const Lights& lights, Vector<Float> direction, Float time, Float density) {
    Rgb<Float> sum{};
    for (size_t i = 0; i < lights.suns.size(); ++i) {
        const Sun& sun = lights.suns[i];
        if (sun.depth == 0) continue;
        sum = sum + radiance(sun, turned_back(lights, lights.shifts_of_suns[i], direction, time)) *
                        mis_weight(density, pdf(sun));
    }
    return sum;
}

/// For paths that have left the scene. On a film with alpha, the camera sees the background there, also through glass.
/// Alpha has no colour, so it takes what all channels pass, and the rest of the background is added as light.
[[gnu::flatten]] inline void collect_sky(const Bounce& bounce, Batch batch) {
    const Lights& lights = bounce.world.lights;
    const auto [ray, t_max, time] = gather(bounce.paths.queries.data(), batch.index);
    const Path<Float> path = gather(bounce.paths.records.data(), batch.index);
    const Bool is_seen = batch.is_busy && has(path, path_flag::camera);
    const Float share = min(path.throughput.r, min(path.throughput.g, path.throughput.b));
    if (has(bounce.film, Layer::Coverage)) {
        for_each_lane(is_seen, [&](int i) { count_miss(bounce.film, lane(path.cell, i), lane(share, i)); });
    }
    if (bounce.film.format.has_alpha && any(is_seen)) {
        // Rough glass is lit by a sun, though the camera would not see that.
        const Rgb<Float> sun =
            select(path.pdf < infinity<Float>, sunlight(lights, ray.direction, time, density_of(path)), Rgb<Float>{});
        const Rgb<Float> light =
            (path.throughput - grey(share)) * cast<Float>(bounce.film.format.background) + sun * path.throughput;
        if (const Bool shows = is_seen && max_component(light) > 0.0f; any(shows))
            bounce.deposit({light, path.cell}, shows);
        batch.is_busy = batch.is_busy && !is_seen;
        if (!any(batch.is_busy)) return;
    }
    const Rgb<Float> radiance = environment_light(lights, ray.direction, time, density_of(path)) +
                                sunlight(lights, ray.direction, time, density_for_suns(path));
    bounce.deposit({radiance * path.throughput, path.cell}, batch.is_busy);
}

/// For paths that have hit a glowing surface.
[[gnu::flatten]] inline void collect_glow(const Bounce& bounce, Batch batch) {
    const World& world = bounce.world;
    const Query<Float> query = gather(bounce.paths.queries.data(), batch.index);
    const Ray<Float>& ray = query.ray;
    const Path<Float> path = gather(bounce.paths.records.data(), batch.index);
    const Hit<Float> hit = gather(bounce.hits, batch.index);
    const Surface<Float> surface = surface_at(world.primitives, query, hit);
    const MaterialRecord<Float> material = gather(world.materials.records, surface.material);

    const Point<Float> last_turn = at(ray, -path.travelled);
    Float light_pdf =
        world.lights.shifts.empty()
            ? emitter_pdf(world.lights, hit.instance, surface.triangle, last_turn, length(surface.position - last_turn))
            : emitter_pdf_at(query.time, world.lights, hit.instance, surface.triangle, last_turn, surface.position);
    if (world.has_veils) {
        light_pdf =
            light_pdf * select(path.detour > 0.0f, trust_in_shadow_rays(path.detour, path.travelled + hit.t), 1.0f);
    }
    // A shadow catcher finds glowing things by light sampling alone, if at all.
    const Bool is_from_catcher = (path.flags & (path_flag::from_catcher | path_flag::bent)) == path_flag::from_catcher;
    const Bool shines =
        (dot(surface.normal, ray.direction) < 0.0f || has(material, material_flag::emits_on_both_sides)) &&
        (!has(material, material_flag::unlit) || has(path, path_flag::specular));
    Rgb<Float> radiance = evaluate(material.emission, world.textures, texture_point(surface));
    if (const Bool is_coated = has(material, material_flag::coated); any(is_coated)) {
        const PaintRecord<Float> coat = gather(world.materials.layers, select(is_coated, material.slot, 0U)).clearcoat;
        const Float share = through_clearcoat(evaluate(coat, world.textures, texture_point(surface)),
                                              dot(surface.shading_normal, ray.direction));
        radiance = radiance * select(is_coated, share, 1.0f);
    }
    bounce.deposit({radiance * path.throughput * mis_weight(density_of(path), light_pdf), path.cell},
                   bounce.sound_lanes(radiance, surface.material, batch.is_busy && shines && !is_from_catcher));
}

}  // namespace glimt::inline GLIMT_ISA
