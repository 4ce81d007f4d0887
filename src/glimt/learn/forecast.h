#pragma once

// What pilot paths have learned of a scene, for the paths of the picture to spend their rays by. It only decides how
// often each thing is sampled, so a poor forecast costs time or adds noise, but never bias.

#include <glimt/learn/zones.h>

namespace glimt {

/// The groups of lights that are told apart. Any others go with the last.
inline constexpr size_t watched_groups = 8;

/// What a path that scatters in a zone can expect.
template <class F>
struct Outlook {
    /// For each unit of its importance, the number of rays worth sending on: where that is above one, and otherwise.
    F splitting, survival;
    /// The importance of a camera's path here. It is less in bright places, where the same noise shows less.
    F importance;
    /// The number of light samples worth taking, for each unit of importance.
    F light_samples;
    /// The root of the chance that a shadow ray reaches each group of lights.
    std::array<F, watched_groups> openness;
};

struct Forecast {
    Zones zones;
    /// For each zone, at a camera's hit; then for each, later in a path.
    std::vector<Outlook<float>> outlooks;
    /// The chance that a shadow ray is worth tracing, for each unit of importance times light.
    float shadow_rate = 0;
};

}  // namespace glimt
