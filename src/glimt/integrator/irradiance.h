#pragma once

// Where paths meet the irradiance cache.

#include <glimt/integrator/etendue.h>
#include <glimt/integrator/shading_point.h>

namespace glimt::inline GLIMT_ISA {

/// A vertex's cell, and what the cache holds there.
struct CachedIrradiance {
    IrradianceCell<Float> cell{};
    Uint index{};
    Spectrum<Float> radiance{};
    /// The lanes whose diffuse rays it stands in for, and those whose diffuse rays it learns from.
    Bool is_found{}, is_learned{};
};

/// What else the light of the path's next ray depends on, besides its start and direction.
inline Uint irradiance_state(const World& world, const ShadingPoint& point) {
    const Path<Float>& path = point.path;
    Uint state = point.surface.material * 0x9e3779b1U + path.depth;
    if (world.has_motion) state = hash(state, to_uint(point.time * (1 / world.irradiance->cell_scale)));
    if (has_light_pass(world)) {
        const Float etendue = rounded_etendue(*world.light_pass, path.first_etendue);
        state = hash(state, std::bit_cast<Uint>(etendue) + (path.flags & path_flag::past_wide));
    }
    return state;
}

[[gnu::noinline, gnu::flatten]] inline CachedIrradiance look_up_irradiance(const World& world,
                                                                           const ShadingPoint& point) {
    const IrradianceCache& cache = *world.irradiance;
    const Path<Float>& path = point.path;
    Bool has_spread = point.is_busy && path.footprint > 0.0f;
    if (has_light_pass(world)) has_spread = has_spread && has(path, path_flag::past_first);
    if (!any(has_spread)) return {};
    CachedIrradiance cached{irradiance_cell(point.surface.position, point.near_side, path.footprint * cache.cell_scale,
                                            irradiance_state(world, point))};
    if (!cache.table.empty()) {
        cached.index = gather(cache.table, cached.cell.place & static_cast<uint32_t>(cache.table.size() - 1));
        const IrradianceEntry<Float> entry = gather(cache.entries, cached.index);
        const Point<Float> position = point.surface.position;
        const Spectrum<Float> light = entry.radiance * path.throughput;
        cached.radiance = entry.radiance;
        cached.is_found = has_spread && entry.check == cached.cell.check &&
                          min(light.r, min(light.g, light.b)) >= 0.0f &&
                          max_component(max(entry.low - position, position - entry.high)) <= 0.0f;
    }
    if (world.fills_irradiance) [[unlikely]] {
        cached.is_found = cached.is_found && has(path, path_flag::has_filled_cache);
        cached.is_learned = has_spread && !cached.is_found;
    }
    return cached;
}

/// For `child`, a part of the point's path that has sampled its next ray. Gives the lanes that need not trace that.
[[gnu::noinline, gnu::flatten]] inline Bool end_in_cache(const Bounce& bounce, const ShadingPoint& point,
                                                         const CachedIrradiance& cached, Path<Float>& child,
                                                         const BsdfSample<Float>& scattered, Float width,
                                                         Bool is_busy) {
    const World& world = bounce.world;
    const Spectrum<Float> throughput = child.throughput * scattered.weight;
    Bool is_diffuse = is_busy && scattered.lobe == lobe_flag::diffuse && mean(throughput) < infinity<Float>;
    if (has_light_pass(world)) is_diffuse = is_diffuse && is_wide(width);
    const Bool ends = is_diffuse && cached.is_found;
    if (is_training(world)) [[unlikely]] {
        for_each_vertex(world, point.path, ends,
                        [](TrainingVertex& vertex, int /*i*/) { vertex.ends_in_cache = true; });
        const Spectrum<Float> weighted = with_wavelength_weight(throughput, child.flags);
        for_each_vertex(world, point.path, is_diffuse && cached.is_learned, [&](TrainingVertex& vertex, int i) {
            const auto& [place, check, size] = cached.cell;
            vertex.irradiance_cell = {lane(place, i), lane(check, i), lane(size, i)};
            vertex.diffuse_throughput = lane(weighted, i);
        });
        child.flags = child.flags | flags_if(is_diffuse && cached.is_learned, path_flag::has_filled_cache);
    }
    if (!any(ends)) return ends;
    bounce.sink.add_ungrouped(child, throughput * cached.radiance, ends);
    if (bounce.sink.has_light_groups()) [[unlikely]] {
        const IrradianceCache& cache = *world.irradiance;
        for (uint32_t group = 0; group < cache.light_groups; ++group) {
            const Uint red = (cached.index * cache.light_groups + group) * 3U;
            const Spectrum<Float> part{gather(cache.parts, red), gather(cache.parts, red + 1U),
                                       gather(cache.parts, red + 2U)};
            bounce.sink.add_to_group(child, throughput * part, group, ends);
        }
    }
    return ends;
}

}  // namespace glimt::inline GLIMT_ISA
