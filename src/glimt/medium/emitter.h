#pragma once

// A grid that emits, as a light (Villemin and Hery 2013, "Practical Illumination from Flames"). A block of its cells is
// picked by what it sends out of the grid, and a point of that in proportion to the source.

#include <glimt/math/vector.h>
#include <glimt/medium/grid.h>

namespace glimt {

class VolumeEmitter {
  public:
    struct Sample {
        Point<double> position;
        /// The source there, over the point's density: an intensity.
        Rgb<float> intensity;
    };

    /// The coefficients are those of the medium with that id.
    VolumeEmitter(Grid grid, uint32_t medium_id, Rgb<float> source, Rgb<float> extinction);

    [[nodiscard]] Sample sample(Vector2<float> u) const;

    /// In proportion among volumes. If it is zero, it cannot be sampled.
    double power = 0;
    Box<float> bounds;
    /// The side of a cube with the volume that most of its light comes from. For MIS, the density of a sample at a
    /// distance r counts as (r / size)^2.
    float size = 0;
    uint32_t medium;

  private:
    Grid grid_;
    Rgb<float> source_;
    /// The indices of those that emit, and the running sum of their weights.
    std::vector<LatticeIndex> blocks_;
    std::vector<double> sums_;
};

}  // namespace glimt
