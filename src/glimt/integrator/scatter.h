#pragma once

// A path's vertex on a surface: light sampling and BSDF sampling.

#include <glimt/bsdf/thin_dielectric.h>
#include <glimt/integrator/albedo.h>
#include <glimt/integrator/immersed_light.h>
#include <glimt/integrator/irradiance.h>
#include <glimt/integrator/merging.h>
#include <glimt/integrator/roulette.h>

namespace glimt::inline GLIMT_ISA {

/// Whether a direction was sampled with a greater density than any diffuse lobe has. The camera still sees along such
/// directions, so the background in glass fades as the glass gets rougher.
inline Bool is_sharp(Float pdf) { return pdf > 0.5f; }

[[gnu::noinline, gnu::flatten]] inline void queue_shadow_ray(const Bounce& bounce, const ShadingPoint& point,
                                                             const ChosenLight& chosen) {
    const Bool keep = point.is_busy && chosen.is_found;
    const Bool is_far = leaves_far_side(point, to_local(point.frame, chosen.direction), chosen.direction);
    const Point<Float> origin = origin_towards(bounce, point, chosen.direction, is_far, keep);
    const Vector<Float> span = select(chosen.t_max == 1.0f, chosen.span + (point.near_origin - origin), chosen.span);
    const Query<Float> query{{origin, span}, chosen.t_max, point.time};
    // The common case needs no copy of the path.
    if (!bounce.world.has_transparent_shadows && !bounce.sink.has_lobe_passes()) [[likely]] {
        bounce.shadows.push(bounce.sink, query, point.path, chosen.light, chosen.light_group, keep);
        return;
    }
    Path<Float> path = point.path;
    if (bounce.sink.has_lobe_passes())
        note_first_lobe(path, first_lobe_at_surface(is_far), chosen.diffuse, chosen.value);
    if (bounce.world.has_transparent_shadows) {
        path.medium_stack = stack_beside(bounce, point, is_far);
        bounce.transparent_shadows.push(shadow_ray(query, point.frame.z, path, chosen), keep);
    } else {
        bounce.shadows.push(bounce.sink, query, path, chosen.light, chosen.light_group, keep);
    }
}

/// Where a shadow ray from the last scattering could have come this way too, the path keeps what MIS needs of that.
[[gnu::noinline, gnu::flatten]] inline void follow_shadow_rays(const Bounce& bounce, const ShadingPoint& point,
                                                               const BsdfSample<Float>& scattered, Bool is_far,
                                                               Path<Float>& path) {
    const Path<Float>& arrived = point.path;
    Bool is_followed = has(point.material, material_flag::clear) && has(path, path_flag::delta) &&
                       !has(arrived, path_flag::delta) && !is_stuck(point);
    if (!any(is_followed)) return;
    const Boundary<Float> boundary = boundary_at(bounce, point);
    const Followed followed = followed_at(bounce, point, boundary);
    is_followed = is_followed && ((is_far && followed.transmission) || (!is_far && followed.reflection));

    constexpr uint32_t own = path_flag::camera | path_flag::specular | path_flag::permanent;
    const Uint flags = (path.flags & own) | (flags_behind(arrived, boundary, is_far, path.heading) & ~own);
    const Float apparent = point.distance / select(has(arrived, path_flag::bent), boundary.ior, 1.0f);
    path.flags = select(is_followed, flags, path.flags);
    path.pdf = select(is_followed, arrived.pdf, path.pdf);
    path.depth = select(is_followed && has(scattered, lobe_flag::transparent), arrived.depth, path.depth);
    path.detour = select(is_followed, detour_at(point), 0.0f);
    path.heading = select(is_followed, arrived.heading, path.heading);
    path.travelled = select(is_followed, arrived.travelled + apparent, 0.0f);
}

/// Sets what only some renders need of a path that has just scattered. It is passed by value, so that in the others it
/// can stay in registers.
[[gnu::noinline]] inline Path<Float> with_optional_state(const Bounce& bounce, const ShadingPoint& point,
                                                         const BsdfSample<Float>& scattered, Float width, Bool is_far,
                                                         Path<Float> path) {
    if (has_light_pass(bounce.world)) {
        path.length = point.length;
        if (!traces_light_paths(bounce.world)) {
            note_vertex(path, first_technique(bounce.world, point), lobe_at(bounce.world, point, path.heading, width));
        }
    }
    const Bool is_from_catcher = has(path, path_flag::from_catcher);
    if (bounce.sink.has_lobe_passes()) {
        note_first_lobe(path, first_lobe_at_surface(is_far), scattered.diffuse, scattered.weight);
    }
    if (bounce.world.has_transparent_shadows || bounce.boundaries != nullptr) {
        path.medium_stack = stack_beside(bounce, point, is_far);
    }
    if (bounce.world.has_transparent_shadows) follow_shadow_rays(bounce, point, scattered, is_far, path);
    if (traces_light_paths(bounce.world)) {  // Whether a camera path counts a pane depends on what follows it.
        const Bool is_pane = has(scattered, lobe_flag::transparent) && has(point.material, material_flag::clear);
        path.depth = select(is_pane, point.path.depth, path.depth);
    }
    if (may_be_immersed(bounce)) {
        note_immersion(bounce, point, !is_far && !is_from_catcher && !has(scattered, lobe_flag::delta), path);
    }
    return path;
}

/// Queues the next ray of `arrived`, which is the point's own or a part of it. `width` is that of its lobe, if there
/// is a light pass.
[[gnu::noinline, gnu::flatten]] inline void continue_path(const Bounce& bounce, const ShadingPoint& point,
                                                          const Path<Float>& arrived,
                                                          const BsdfSample<Float>& scattered, Float width, Bool is_busy,
                                                          uint32_t new_flags = 0) {
    const Vector<Float> direction = normalize(to_world(point.frame, scattered.wi));
    const Bool is_far = leaves_far_side(point, scattered.wi, direction);
    const Uint kept_flags = select(is_far, Uint(path_flag::camera | path_flag::specular), path_flag::specular);
    Path<Float> path = after_scattering(arrived, direction, scattered.pdf);
    path.throughput = path.throughput * scattered.weight;
    path.roulette_scale = path.roulette_scale * square(scattered.eta);
    path.flags = path.flags | select(is_sharp(scattered.pdf), arrived.flags & kept_flags, 0U) |
                 flags_if(has(scattered, lobe_flag::delta), path_flag::delta) | new_flags;
    if (bounce.sink.has_lobe_passes() || bounce.world.has_transparent_shadows || bounce.boundaries != nullptr ||
        has_light_pass(bounce.world)) {
        path = with_optional_state(bounce, point, scattered, width, is_far, path);
    }
    queue_path(bounce, path, {origin_towards(bounce, point, direction, is_far, is_busy), direction}, point.time,
               bounce.sink.finite_lanes(scattered.weight, point.surface.material, is_busy), long_path_on_surfaces);
}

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

/// Samples the lights and the BSDF.
template <class Bsdf>
void scatter_camera_path(const Bounce& bounce, const ShadingPoint& point, const Bsdf& bsdf) {
    const bool is_guide = bounce.sink.format().is_guide;
    const LightPass* pass = bounce.world.light_pass;
    if (pass != nullptr && pass->merges) merge_on_surface(bounce, point, AnyBsdf(bsdf));
    if (!is_guide && !bounce.world.lights.sets.empty() && !all(is_smooth(bsdf))) {
        const auto value_for = [&](const LightSet& set, const LightSample<Float>& light) {
            const Vector<Float> wi = to_local(point.frame, light.direction);
            BsdfValue<Float> scattered = evaluate(bsdf, point.wo, wi, TransportMode::Radiance);
            if (set.kind == LightSet::Kind::Environment && bounce.sink.format().has_transparent_background) {
                const Bool sees_background =
                    has(point.path, path_flag::camera) && wi.z < 0.0f && is_sharp(scattered.pdf);
                scattered.value = select(sees_background, Spectrum<Float>{}, scattered.value);
            }
            return scattered;
        };
        const Receiver<Float> receiver = receiver_at(bounce.world, point, bsdf);
        for_each_light_sample(point.path, point.cache_entry, point.is_busy, [&](const Path<Float>& part, Bool is_busy) {
            ChosenLight chosen = choose_light(bounce, part, point.cache_entry, receiver, point.time, value_for);
            chosen.is_found = chosen.is_found && is_busy;
            if (pass != nullptr) {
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
    Bool goes_on = point.is_busy;
    if (is_guide) [[unlikely]] {
        collect_guides(bounce, point, !is_smooth(bsdf));
        goes_on = goes_on && is_smooth(bsdf);
    }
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
            const Float width = pass != nullptr ? lobe_width(bsdf, point.wo, scattered) : 0.0f;
            if (any(is_busy && (cached.is_found || cached.is_learned)))
                is_busy = is_busy && !end_in_cache(bounce, point, cached, child, scattered, width, is_busy);
            if (any(is_busy)) continue_path(bounce, point, child, scattered, width, is_busy);
        });
}

}  // namespace glimt::inline GLIMT_ISA
