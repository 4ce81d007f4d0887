#pragma once

#include <glimt/geometry/ray.h>
#include <glimt/medium/column.h>
#include <glimt/scene/medium.h>

namespace glimt {

/// A density grid that is integrated exactly, cell by cell (regular tracking). Unlike delta and ratio tracking that
/// adds no noise, and costs no more in dense smoke than in thin.
class Grid {
  public:
    /// `placement` takes the unit cube to the space of the rays.
    Grid(std::shared_ptr<const DensityGrid> densities, const Frame<double>& placement);

    /// The column up to `t_max`, or the one with exactly the mass `enough` if that is shorter.
    [[nodiscard]] Column<double> column(const Ray<double>& ray, double t_max, double enough) const;

  private:
    using Index = std::array<int, 3>;

    [[nodiscard]] std::array<double, 8> corners(Index cell) const;
    [[nodiscard]] size_t brick_number(Index brick) const;

    std::shared_ptr<const DensityGrid> densities_;
    /// To the lattice in which density (i, j, k) lies at (i + 1, j + 1, k + 1), so that unit cells lie between them.
    Frame<double> to_lattice_;
    Index bricks_{};
    /// Whether each brick of cells holds anything.
    std::vector<bool> is_filled_;
};

}  // namespace glimt
