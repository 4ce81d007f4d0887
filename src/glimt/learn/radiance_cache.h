#pragma once

// What training paths have measured of a scene's light, for Russian roulette, splitting and the choice of lights. It
// only decides how often each thing is sampled, so a poor cache costs time or adds noise, but never bias.

#include <glimt/learn/cell_tree.h>

namespace glimt {

/// The sets of lights whose visibility is measured apart. Any others go with the last.
inline constexpr size_t tracked_light_sets = 8;

/// For the paths that scatter in one cell. A path's importance is its throughput times its `roulette_scale`.
template <class F>
struct CacheEntry {
    /// The splitting factor and the survival probability, for each unit of importance.
    F splitting, survival;
    /// The factor of a camera path's importance here. It is less in bright places, where the same noise shows less.
    F importance;
    /// The number of light samples, for each unit of importance.
    F light_samples;
    /// The root of the chance that a shadow ray reaches each set of lights.
    std::array<F, tracked_light_sets> visibility;
};

struct RadianceCache {
    CellTree cells;
    /// For each cell, at a path's first vertex; then for each, at its later ones.
    std::vector<CacheEntry<float>> entries;
    /// A shadow ray's survival probability, for each unit of importance times unshadowed light.
    float shadow_survival = 0;
};

}  // namespace glimt
