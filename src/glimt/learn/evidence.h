#pragma once

#include <glimt/learn/forecast.h>
#include <glimt/learn/trail.h>

#include <span>

namespace glimt {

/// A step of a pilot path, and what came of it.
struct Outcome {
    Step step;
    bool is_first;
    /// The light that the path brought to its pixel by the step's shadow ray, and by all that followed.
    float direct, later;
    /// The rays that followed, without shadow rays.
    float rays;
    uint32_t zone;
};

/// Of the first `count` trails, which are left blank. Their zones are still to be set.
[[nodiscard]] std::vector<Outcome> collect_outcomes(Trails& trails, uint32_t count);

/// Zones that serve first and later steps equally.
[[nodiscard]] Zones zones_for(std::span<const Outcome> outcomes);

void locate(std::span<Outcome> outcomes, const Zones& zones);

/// Sums over the steps in a zone. x is a step's later light, and w its importance.
struct Sums {
    /// Of w^2, and that times the rays.
    double weight, rays;
    /// Of w x, x^2 and x^4.
    double light, squares, fourths;
    /// Of w times all the light from the step on, and of that light squared.
    double brightness, brightness_squares;
    /// The same for the light of its shadow ray alone.
    double direct, direct_squares;
    /// Counts of the shadow rays to each group of lights, and of those that got there.
    std::array<double, watched_groups> cast, arrived;
};

/// All that pilots have found so far, for each zone.
struct Evidence {
    /// At cameras' hits, and later in paths. Empty until something is added.
    std::vector<Sums> first, later;
};

/// The sums depend on the order in which outcomes are added.
void add(Evidence& evidence, std::span<const Outcome> outcomes);

}  // namespace glimt
