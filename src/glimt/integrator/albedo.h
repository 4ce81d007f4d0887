#pragma once

// The albedo pass, and the albedo and normal that guide a denoiser.

#include <glimt/integrator/shading_point.h>

namespace glimt::inline GLIMT_ISA {

/// `surface()` is called only for a texture.
Rgb<Float> albedo_of(const World& world, const MaterialRecord<Float>& material, Bool wanted, auto surface) {
    if (!any(wanted && (material.color.texture != none || material.transmittance.texture != none))) {
        return clamp_albedo(material.color.value + material.transmittance.value);
    }
    const TexturePoint<Float> point = texture_point(surface());
    return clamp_albedo(evaluate(material.color, world.textures, point) +
                        evaluate(material.transmittance, world.textures, point));
}

/// For camera rays whose hits have been shaded, and so name a part of any mix.
[[gnu::noinline, gnu::flatten]] inline void collect_albedo(const Bounce& bounce, Batch batch) {
    const World& world = bounce.world;
    const Hit<Float> hit = gather(bounce.hits, batch.index);
    const Rgb<Float> albedo = albedo_of(world, gather(world.materials.records, hit.material), batch.is_busy, [&] {
        return surface_at(world.primitives, gather(bounce.paths.queries.data(), batch.index), hit);
    });
    const Path<Float> path = gather(bounce.paths.records.data(), batch.index);
    bounce.sink.add_weight(path.pixel, bounce.sink.offsets().albedo, albedo * path.throughput, batch.is_busy);
}

[[gnu::noinline]] inline void collect_guides(const Bounce& bounce, const ShadingPoint& point, Bool wanted) {
    const Bool keep = point.is_busy && wanted;
    const Rgb<Float> weight = point.path.throughput * point.path.roulette_scale;
    const Rgb<Float> albedo = albedo_of(bounce.world, point.material, keep, [&] { return point.surface; });
    const auto [x, y, z] = point.frame.z * mean(weight);
    bounce.sink.add_weight(point.path.pixel, bounce.sink.offsets().albedo, albedo * weight, keep);
    bounce.sink.add_weight(point.path.pixel, bounce.sink.offsets().normal, Rgb<Float>{x, y, z}, keep);
}

}  // namespace glimt::inline GLIMT_ISA
