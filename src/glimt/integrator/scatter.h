#pragma once

// What happens at a surface: a shadow ray towards a light, and a new direction for the path.

#include <glimt/integrator/albedo.h>
#include <glimt/integrator/boundaries.h>
#include <glimt/integrator/direct_light.h>
#include <glimt/integrator/roulette.h>

namespace glimt::inline GLIMT_ISA {

[[gnu::noinline, gnu::flatten]] inline void cast_shadow(const Bounce& bounce, const ShadingPoint& point,
                                                        const ChosenLight& chosen) {
    const Bool is_far = leaves_far_side(point, to_local(point.frame, chosen.direction), chosen.direction);
    const Point<Float> origin = select(is_far, point.far_origin, point.near_origin);
    const Vector<Float> span = select(chosen.t_max == 1.0f, chosen.span + (point.near_origin - origin), chosen.span);
    const Query<Float> query{{origin, span}, chosen.t_max, point.time};
    const Bool keep = point.is_busy && chosen.is_found;
    if (bounce.world.has_veils) [[unlikely]] {
        cast_veiled_shadow(bounce, query,
                           path_beside(bounce.world.materials, point, point.from_behind, is_far != !point.from_behind),
                           chosen.light, keep);
    } else {
        bounce.shadows.push(query, {chosen.light, point.path.cell}, keep);
    }
}

/// Queues the path's next ray. Its `interiors` must be those of the side that it leaves on.
[[gnu::noinline, gnu::flatten]] inline void continue_path(const Bounce& bounce, const ShadingPoint& point,
                                                          const Path<Float>& arrived,
                                                          const BsdfSample<Float>& scattered, Bool is_busy) {
    const Vector<Float> direction = normalize(to_world(point.frame, scattered.wi));
    const Bool is_far = leaves_far_side(point, scattered.wi, direction);
    Path<Float> path = arrived;
    path.throughput = path.throughput * scattered.weight;
    path.pdf = abs(scattered.pdf);
    path.depth = path.depth + 1U;
    path.passage = 0U;
    path.travelled = 0.0f;
    if (bounce.world.has_veils) {
        // A shadow ray from the last turn could have come this way too, so this is no new turn.
        const Bool crosses = went_straight(scattered) && arrived.pdf < infinity<Float> && !is_stuck(arrived);
        path.pdf = select(crosses, arrived.pdf, path.pdf);
        path.depth = select(crosses, arrived.depth, path.depth);
        path.travelled = select(crosses, arrived.travelled + point.distance, 0.0f);
        path.passage = select(crosses, (arrived.passage - medium_of(arrived)) + one_crossing, 0U) +
                       medium_beside(bounce.world.materials, point, arrived, is_far != !point.from_behind);
    }
    send_on(bounce, path, {select(is_far, point.far_origin, point.near_origin), direction}, point.time,
            bounce.sound_lanes(scattered.weight, point.surface.material, is_busy));
}

/// Only light trees ask which way it faces.
template <class Bsdf>
Receiver<Float> receiver_at(const World& world, const ShadingPoint& point, const Bsdf& bsdf) {
    if (!world.lights.has_trees) return {point.near_origin};
    const Bool is_translucent = max_component(evaluate(bsdf, point.wo, -point.wo).value) > 0.0f;
    return {point.near_origin, select(is_translucent, Vector<Float>{}, point.frame.z)};
}

/// Samples the lights and the BSDF. `leave(path, sample)` brings the path to the side that it leaves on.
template <class Bsdf>
void scatter(const Bounce& bounce, const ShadingPoint& point, const Bsdf& bsdf, auto leave) {
    const bool is_guide = bounce.film.format.is_guide;
    if (!is_guide && !bounce.world.lights.groups.empty() && !all(is_smooth(bsdf))) {
        const auto value_for = [&](const LightGroup& /*group*/, const LightSample<Float>& light) {
            return evaluate(bsdf, point.wo, to_local(point.frame, light.direction));
        };
        const Receiver<Float> receiver = receiver_at(bounce.world, point, bsdf);
        for_each_light_sample(point.path, point.outlook, point.is_busy, [&](const Path<Float>& part, Bool is_busy) {
            ChosenLight chosen = choose_light(bounce.world, part, point.outlook, receiver, point.time, value_for);
            chosen.is_found = chosen.is_found && is_busy;
            thin_out(bounce.world, part, chosen, is_busy);
            cast_shadow(bounce, point, chosen);
        });
    }
    Bool goes_on = point.is_busy;
    if (is_guide) [[unlikely]] {
        leave_guides(bounce, point, !is_smooth(bsdf));
        goes_on = goes_on && is_smooth(bsdf);
    }
    for_each_child(bounce, point.path, point.outlook, goes_on, [&](const Path<Float>& child, Bool is_busy) {
        const Vector2<Float> u = uniform2(child.sampler, decision::direction);
        const BsdfSample<Float> scattered = sample(bsdf, point.wo, {u.x, u.y, uniform(child.sampler, decision::side)});
        continue_path(bounce, point, leave(child, scattered), scattered, is_busy);
    });
}

/// For a surface that bounds no solid.
template <class Bsdf>
void scatter(const Bounce& bounce, const ShadingPoint& point, const Bsdf& bsdf) {
    scatter(bounce, point, bsdf, [](const Path<Float>& path, const BsdfSample<Float>&) -> auto& { return path; });
}

}  // namespace glimt::inline GLIMT_ISA
