#pragma once

// A camera path's vertex on a surface: light sampling and BSDF sampling.

#include <glimt/bsdf/layered.h>
#include <glimt/bsdf/thin_dielectric.h>
#include <glimt/integrator/albedo.h>
#include <glimt/integrator/irradiance.h>
#include <glimt/integrator/merging.h>
#include <glimt/integrator/scatter.h>
#include <glimt/integrator/subsurface.h>

namespace glimt::inline GLIMT_ISA {

[[gnu::noinline]] inline void share_with_light_paths(const World& world, const ShadingPoint& point, Float width,
                                                     ChosenLight& chosen) {
    const LightPass& pass = *world.light_pass;
    const Bool is_shared =
        has(point.path, path_flag::past_first) && (pass.is_global ? chosen.is_found : !is_wide(width));
    if (!any(is_shared)) return;
    share_with_light_paths(world, point.path, point.near_origin, first_technique(world, point),
                           lobe_at(world, point, chosen.direction, width), chosen);
}

/// Only light trees ask which way it faces.
template <class Bsdf>
Receiver<Float> receiver_at(const World& world, const ShadingPoint& point, const Bsdf& bsdf) {
    if (!world.lights.has_trees) return {point.near_origin};
    const Bool is_translucent = max_component(evaluate(bsdf, point.wo, -point.wo).value) > 0.0f;
    return {point.near_origin, select(is_translucent, Vector<Float>{}, point.frame.z)};
}

template <class Bsdf>
void sample_lights(const Bounce& bounce, const ShadingPoint& point, const Bsdf& bsdf) {
    const auto value_for = [&](const LightSet& set, const LightSample<Float>& light) {
        const Vector<Float> wi = to_local(point.frame, light.direction);
        BsdfValue<Float> scattered = evaluate(bsdf, point.wo, wi, TransportMode::Radiance);
        if (set.kind == LightSet::Kind::Environment && bounce.sink.format().has_transparent_background) {
            const Bool sees_background = has(point.path, path_flag::camera) && wi.z < 0.0f && is_sharp(scattered.pdf);
            scattered.value = select(sees_background, Spectrum<Float>{}, scattered.value);
        }
        return scattered;
    };
    const Receiver<Float> receiver = receiver_at(bounce.world, point, bsdf);
    for_each_light_sample(point.path, point.cache_entry, point.is_busy, [&](const Path<Float>& part, Bool is_busy) {
        ChosenLight chosen = choose_light(bounce, part, point.cache_entry, receiver, point.time, value_for);
        chosen.is_found = chosen.is_found && is_busy;
        if (has_light_pass(bounce.world)) {
            const Float width = lobe_width(bsdf, point.wo, to_local(point.frame, chosen.direction), chosen.value);
            share_with_light_paths(bounce.world, point, width, chosen);
        }
        shadow_roulette(bounce.world, part, chosen, is_busy);
        queue_shadow_ray(bounce, point, chosen);
    });
    if (may_be_immersed(bounce)) [[unlikely]] {
        sample_immersed_light(bounce, point, AnyBsdf(bsdf));
    }
}

/// Where these are smooth they have two delta lobes, and `sample` reflects if its third number is below the
/// reflectance.
template <class Bsdf>
inline constexpr bool is_clear_glass =
    std::is_same_v<Bsdf, Dielectric<Float>> || std::is_same_v<Bsdf, ThinDielectric<Float>>;

/// Where a path would split, or nearly. A limit on its depth keeps the rays of a stack of panes in bounds.
inline Bool is_worth_branching(const ShadingPoint& point) {
    return point.path.depth < 4U && importance_of(point.path) * point.cache_entry.splitting > 0.5f;
}

/// Splitting would only repeat the two rays of smooth glass. So each is traced once, or faces Russian roulette of its
/// own. The cache has the variance of a random choice between them, which bounds that of each by one over its share.
template <class Bsdf>
[[gnu::noinline, gnu::flatten]] void branch_at_glass(const Bounce& bounce, const ShadingPoint& point, const Bsdf& bsdf,
                                                     Bool is_busy) {
    const Float reflectance = smooth_lobes(bsdf, point.wo).reflected.r;
    for (const bool reflects : {true, false}) {
        const Float share = reflects ? reflectance : 1.0f - reflectance;
        Path<Float> part = point.path;
        part.throughput = part.throughput * share;
        if (reflects) part.sampler = branch(part.sampler, branch_of::split_off);
        CacheEntry<Float> entry{};
        entry.survival = point.cache_entry.survival / sqrt(share);
        const BsdfSample<Float> scattered =
            sample(bsdf, point.wo, {0.5f, 0.5f, reflects ? 0 : below_one}, TransportMode::Radiance);
        for_each_child(
            bounce, part, entry, no_lanes<Float>(), is_busy && share > 1e-6f,
            [&](const Path<Float>& child, Bool lanes) { continue_path(bounce, point, child, scattered, 0.0f, lanes); });
    }
}

template <class Bsdf>
void sample_bsdf(const Bounce& bounce, const ShadingPoint& point, const Bsdf& bsdf, Bool goes_on) {
    if constexpr (is_clear_glass<Bsdf>) {
        if (const Bool branches = goes_on && is_smooth(bsdf) && is_worth_branching(point); any(branches)) {
            branch_at_glass(bounce, point, bsdf, branches);
            goes_on = goes_on && !branches;
            if (!any(goes_on)) return;
        }
    }
    const CachedIrradiance cached =
        bounce.world.irradiance != nullptr ? look_up_irradiance(bounce.world, point) : CachedIrradiance{};
    for_each_child(
        bounce, point.path, point.cache_entry, cached.is_found, goes_on, [&](Path<Float>& child, Bool is_busy) {
            const Vector2<Float> u = uniform2(child.sampler, dimension::direction);
            const BsdfSample<Float> scattered =
                sample(bsdf, point.wo, {u.x, u.y, uniform(child.sampler, dimension::side)}, TransportMode::Radiance);
            if constexpr (std::is_same_v<Bsdf, Layered<Float>>) {
                if (const Bool enters = is_busy && has(scattered, lobe_flag::subsurface); any(enters)) {
                    begin_walk(bounce, point, child, scattered, bsdf.bare.color, enters);
                    is_busy = is_busy && !enters;
                }
            }
            const Float width = has_light_pass(bounce.world) ? lobe_width(bsdf, point.wo, scattered) : 0.0f;
            if (any(is_busy && (cached.is_found || cached.is_learned)))
                is_busy = is_busy && !end_in_cache(bounce, point, cached, child, scattered, width, is_busy);
            if (any(is_busy)) continue_path(bounce, point, child, scattered, width, is_busy);
        });
}

template <class Bsdf>
void scatter_camera_path(const Bounce& bounce, const ShadingPoint& point, const Bsdf& bsdf) {
    const World& world = bounce.world;
    if (has_light_pass(world) && world.light_pass->merges) merge_on_surface(bounce, point, AnyBsdf(bsdf));
    Bool goes_on = point.is_busy;
    if (bounce.sink.format().is_guide) [[unlikely]] {
        collect_guides(bounce, point, !is_smooth(bsdf));
        goes_on = goes_on && is_smooth(bsdf);
    } else if (!world.lights.sets.empty() && !all(is_smooth(bsdf))) {
        sample_lights(bounce, point, bsdf);
    }
    sample_bsdf(bounce, point, bsdf, goes_on);
}

}  // namespace glimt::inline GLIMT_ISA
