#pragma once

// Where paths meet the forecast: those of the picture read it, and pilots leave the trails that it is made from.

#include <glimt/integrator/queues.h>

namespace glimt::inline GLIMT_ISA {

inline bool follows_forecast(const World& world) { return world.forecast != nullptr; }

/// How much the light that it finds will show.
inline Float importance_of(const Path<Float>& path) { return mean(path.throughput) * path.emphasis; }

/// What is expected with no forecast.
inline Outlook<Float> plain_outlook() {
    Outlook<Float> outlook{};
    for (Float& openness : outlook.openness) openness = 1.0f;
    return outlook;
}

/// Calls `note(step, lane)` for the steps at which pilots are.
void for_each_step(const World& world, const Path<Float>& path, Bool is_busy, auto note) {
    for_each_lane(is_busy, [&](int i) { note(world.trail[lane(path.cell, i) / 2], i); });
}

/// From the cell of a pilot's shadow ray, that of its next ray.
inline Uint next_step(Uint cell) {
    constexpr uint32_t last = 2 * steps_per_trail - 1;
    return select((cell & last) == last, cell - 1U, cell + 1U);
}

template <size_t Count>
[[gnu::noinline, gnu::flatten]] std::array<Uint, Count> zones_at(const World& world,
                                                                 const std::array<Place<Float>, Count>& places) {
    return follows_forecast(world) ? zones_of(world.forecast->zones, places) : std::array<Uint, Count>{};
}

/// For paths that are about to scatter. A camera's path learns how much it matters, and a pilot begins a step.
[[gnu::noinline, gnu::flatten]] inline Outlook<Float> look_ahead(const World& world, Path<Float>& path,
                                                                 const Place<Float>& place, Uint zone, Bool is_busy) {
    if (follows_forecast(world)) {
        const Outlook<Float> outlook =
            gather(world.forecast->outlooks, select(path.depth == 0U, zone, zone + Zones::count));
        path.emphasis = path.emphasis * outlook.importance;
        return outlook;
    }
    if (world.trail != nullptr) {
        const Float importance = importance_of(path);
        for_each_step(world, path, is_busy, [&](Step& step, int i) {
            for (size_t axis = 0; axis < place.size(); ++axis) step.place[axis] = lane(place[axis], i);
            step.importance = max(lane(importance, i), 1e-12f);
        });
        path.cell = path.cell + 1U;
    }
    return plain_outlook();
}

}  // namespace glimt::inline GLIMT_ISA
