#pragma once

#include <glimt/learn/radiance_cache.h>
#include <glimt/learn/training_paths.h>

#include <span>

namespace glimt {

/// A vertex of a training path, with the light that the path found from there on.
struct TrainingSample {
    TrainingVertex vertex;
    bool is_first;
    /// What reached the pixel by the vertex's shadow ray, and by all that followed.
    float direct, indirect;
    /// The cost of what followed: its rays, without shadow rays.
    float rays;
    uint32_t cell;
};

/// Of the first `count` paths, which are left blank. Their cells are still to be set.
[[nodiscard]] std::vector<TrainingSample> collect_samples(TrainingPaths& paths, uint32_t count);

/// One that gives first and later vertices equal weight.
[[nodiscard]] CellTree cell_tree_for(std::span<const TrainingSample> samples);

void find_cells(std::span<TrainingSample> samples, const CellTree& tree);

/// Sums over the samples in a cell. x is a sample's indirect light, and w its importance.
struct CellSums {
    /// Of w^2, and that times the rays.
    double weight, rays;
    /// Of w x, x^2 and x^4.
    double light, squares, fourths;
    /// Of w times all the light from the vertex on, and of that light squared.
    double brightness, brightness_squares;
    /// The same for its direct light alone.
    double direct, direct_squares;
    /// Counts of the shadow rays to each set of lights, and of those that got there.
    std::array<double, tracked_light_sets> cast, arrived;
};

/// All that training has found so far, for each cell.
struct TrainingStatistics {
    /// At paths' first vertices, and at later ones. Empty until something is added.
    std::vector<CellSums> first, later;
};

/// The sums depend on the order in which samples are added.
void add(TrainingStatistics& statistics, std::span<const TrainingSample> samples);

}  // namespace glimt
