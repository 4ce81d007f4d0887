#pragma once

// Light that paths run into, weighed against the chance that light sampling had of finding it.

#include <glimt/accel/surface.h>
#include <glimt/integrator/queues.h>
#include <glimt/sampling/mis.h>

namespace glimt::inline GLIMT_ISA {

/// From a direction that was picked with the given density.
inline Rgb<Float> sky_light(const Lights& lights, Vector<Float> direction, Float time, Float density) {
    Rgb<Float> sum{};
    for (size_t i = 0; i < lights.environments.size(); ++i) {
        const EnvironmentValue<Float> seen =
            evaluate(lights.environments[i], turned_back(lights, lights.shifts_of_environments[i], direction, time));
        sum = sum + seen.radiance * mis_weight(density, seen.pdf);
    }
    for (size_t i = 0; i < lights.suns.size(); ++i) {
        const Sun& sun = lights.suns[i];
        if (sun.depth == 0) continue;
        sum = sum + radiance(sun, turned_back(lights, lights.shifts_of_suns[i], direction, time)) *
                        mis_weight(density, pdf(sun));
    }
    return sum;
}

/// For paths that have left the scene. On a film with alpha, the camera's own rays see nothing there.
[[gnu::flatten]] inline void collect_sky(const Bounce& bounce, Batch batch) {
    const Query<Float> query = gather(bounce.paths.queries.data(), batch.index);
    const Path<Float> path = gather(bounce.paths.records.data(), batch.index);
    if (has(bounce.film, Layer::Coverage)) {
        const Float share = mean(path.throughput);
        for_each_lane(batch.is_busy && path.depth == 0U,
                      [&](int i) { count_miss(bounce.film, lane(path.cell, i), lane(share, i)); });
    }
    if (bounce.film.format.has_alpha) {
        batch.is_busy = batch.is_busy && path.depth != 0U;
        if (!any(batch.is_busy)) return;
    }
    bounce.deposit(
        {sky_light(bounce.world.lights, query.ray.direction, query.time, path.pdf) * path.throughput, path.cell},
        batch.is_busy);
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
    const Float light_pdf =
        world.lights.shifts.empty()
            ? emitter_pdf(world.lights, hit.instance, surface.triangle, last_turn, length(surface.position - last_turn))
            : emitter_pdf_at(query.time, world.lights, hit.instance, surface.triangle, last_turn, surface.position);
    // A shadow catcher finds glowing things by light sampling alone, if at all.
    const Bool is_from_catcher = path.depth == 1U && path.cell >= start_of(bounce.film, Layer::Lit);
    const Rgb<Float> radiance = evaluate(material.emission, world.textures, texture_point(surface));
    const Bool faces_ray =
        dot(surface.normal, ray.direction) < 0.0f || (material.flags & material_flag::emits_on_both_sides) != 0U;
    bounce.deposit({radiance * path.throughput * mis_weight(path.pdf, light_pdf), path.cell},
                   bounce.sound_lanes(radiance, surface.material, batch.is_busy && faces_ray && !is_from_catcher));
}

}  // namespace glimt::inline GLIMT_ISA
