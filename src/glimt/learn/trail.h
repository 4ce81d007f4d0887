#pragma once

// What a pilot path leaves behind: a `Step` for each scattering, and on a film two cells for each. The first gets the
// light that the ray to that step ran into, and the second that of the step's shadow ray.

#include <glimt/film/film.h>
#include <glimt/learn/zones.h>

namespace glimt {

/// The last takes all further scatterings, and is not learned from.
inline constexpr uint32_t steps_per_trail = 16;

struct Step {
    Place<float> place;
    /// The path's importance on arrival; zero if it did not come so far.
    float importance;
    /// What its shadow ray would bring if nothing were in the way, and from which group of lights.
    float unshadowed;
    uint32_t group;
};

/// Path i has the steps from i `steps_per_trail` on, and twice as many cells.
struct Trails {
    std::vector<Step> steps;
    Film film;
};

}  // namespace glimt
