#pragma once

#include <glimt/geometry/ray.h>
#include <glimt/math/frame.h>
#include <glimt/medium/column.h>
#include <glimt/scene/density_grid.h>

#include <memory>

namespace glimt {

/// A density grid that is integrated exactly, cell by cell (regular tracking). Unlike delta and ratio tracking that
/// adds no noise, and costs no more in dense smoke than in thin.
class Grid {
  public:
    /// The MIS weight of emission at t is 1 / (1 + ((t + before) / reach)^4).
    struct Falloff {
        float before = 0, reach = infinity<float>;
        /// The length over which it may be taken as constant.
        float step = infinity<float>;
    };

    /// `placement` takes the lattice to the space of the rays.
    Grid(std::shared_ptr<const DensityGrid> densities, const Frame<double>& placement);

    /// The column up to `t_max`, or the one with exactly the mass `enough` if that is shorter.
    [[nodiscard]] Column<double> column(const Ray<double>& ray, double t_max, double enough) const;

    /// The integral of the source up to `t_max`, times the transmittance for that extinction and the weight.
    [[nodiscard]] Rgb<float> emission(const Ray<double>& ray, double t_max, Rgb<float> extinction,
                                      Falloff weight) const;

    /// At a point of the lattice's space.
    [[nodiscard]] Rgb<float> source_at(Point<double> p) const;

    [[nodiscard]] const DensityGrid& densities() const { return *densities_; }
    [[nodiscard]] const Frame<double>& placement() const { return placement_; }

  private:
    std::shared_ptr<const DensityGrid> densities_;
    Frame<double> placement_, to_lattice_;
};

}  // namespace glimt
