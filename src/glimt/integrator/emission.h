#pragma once

// Light that paths run into, weighed against the chance that light sampling had of finding it.

#include <glimt/accel/surface.h>
#include <glimt/integrator/queues.h>

namespace glimt::inline GLIMT_ISA {

/// For paths that have left the scene.
[[gnu::flatten]] inline void collect_sky(const Bounce& bounce, Batch batch) {
    const Vector<Float> direction = gather(bounce.paths.queries.data(), batch.index).ray.direction;
    const Path<Float> path = gather(bounce.paths.records.data(), batch.index);
    Rgb<Float> sum{};
    for (const Environment& environment : bounce.world.lights.environments) {
        const EnvironmentValue<Float> seen = evaluate(environment, direction);
        sum = sum + seen.radiance * mis_weight(path.pdf, seen.pdf);
    }
    for (const Sun& sun : bounce.world.lights.suns) {
        if (sun.depth > 0) sum = sum + radiance(sun, direction) * mis_weight(path.pdf, pdf(sun));
    }
    bounce.deposit({sum * path.throughput, path.pixel}, batch.is_busy);
}

/// For paths that have hit a glowing surface.
[[gnu::flatten]] inline void collect_glow(const Bounce& bounce, Batch batch) {
    const World& world = bounce.world;
    const Ray<Float> ray = gather(bounce.paths.queries.data(), batch.index).ray;
    const Path<Float> path = gather(bounce.paths.records.data(), batch.index);
    const Hit<Float> hit = gather(bounce.hits, batch.index);
    const Surface<Float> surface = surface_at(world.primitives, ray, hit);
    const MaterialRecord<Float> material = gather(world.materials.records, surface.material);

    const Float light_pdf = emitter_pdf(world.lights.emitters, hit.instance, surface.triangle, ray.origin,
                                        length(surface.position - ray.origin));
    const Rgb<Float> radiance = evaluate(material.emission, world.textures, texture_point(surface));
    const Bool faces_ray =
        dot(surface.normal, ray.direction) < 0.0f || (material.flags & material_flag::emits_on_both_sides) != 0U;
    bounce.deposit({radiance * path.throughput * mis_weight(path.pdf, light_pdf), path.pixel},
                   batch.is_busy && faces_ray);
}

}  // namespace glimt::inline GLIMT_ISA
