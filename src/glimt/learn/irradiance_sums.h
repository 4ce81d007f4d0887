#pragma once

// Fills the irradiance cache from training paths.

#include <glimt/learn/training_paths.h>

#include <functional>
#include <span>

namespace glimt {

/// The diffuse rays of some training paths.
struct IrradianceSamples {
    struct Sample {
        IrradianceCell<float> cell;
        Point<float> position;
        Vector<float> normal;
        Rgb<float> throughput;
    };

    std::vector<Sample> samples;
    /// For each sample, the light that it brought to the picture; then that of each light group.
    std::vector<Rgb<float>> light;
    /// Over the paths: the sum of the light that the cache would stand in for, and of its square.
    double sum = 0, squares = 0;
};

/// Of the first `count` paths, which are left blank.
[[nodiscard]] IrradianceSamples collect_irradiance(TrainingPaths& paths, uint32_t count);

struct Segment {
    Point<float> from, to;
};

class IrradianceSums {
  public:
    /// Says whether any of the segments meets a surface. It is called from many threads.
    using OcclusionTest = std::function<bool(std::span<const Segment>)>;

    /// Cells beyond `most_cells` are left out, and the last to come are the least likely.
    IrradianceSums(size_t most_cells, uint32_t light_groups);

    /// The sums depend on the order in which samples are added.
    void add(const IrradianceSamples& more);

    /// Of the cells with that many effective samples, and with no surface between those.
    [[nodiscard]] IrradianceCache make_cache(float cell_scale, double fewest_samples,
                                             const OcclusionTest& is_blocked) const;

  private:
    struct Slot {
        uint32_t place, check, cell;
    };
    struct Cell {
        uint32_t place, check;
        Rgb<double> throughput;
        double throughput_squares;
        /// The samples that are lowest and highest along each axis.
        std::array<Point<float>, 3> lowest, highest;
        Vector<float> normal;
        float size;
    };

    /// Those that a wall through its bounds would block.
    [[nodiscard]] static std::vector<Segment> segments_of(const Cell& cell);

    /// Its index, or `none` if it is new and there is no room.
    uint32_t find_or_add(const IrradianceSamples::Sample& sample);

    size_t most_cells_;
    uint32_t layers_;
    std::vector<Slot> slots_;
    std::vector<Cell> cells_;
    /// `layers_` for each cell.
    std::vector<Rgb<double>> light_;
};

}  // namespace glimt
