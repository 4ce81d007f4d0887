#include <glimt/medium/grid.h>
#include <glimt/medium/grid_march.h>
#include <glimt/simd/exponential.h>

namespace glimt {
namespace {

/// `place` is from the cell's first corner.
template <class T>
T interpolated(const DensityGrid::Corners<T>& corners, size_t corner, native::Quad place) {
    const auto share = [&](int axis) { return min(max(0.0f, place[axis]), 1.0f); };
    const auto row = [&](size_t i) { return mix(corners[i], corners[i + 1], share(0)); };
    const auto plane = [&](size_t i) { return mix(row(i), row(i + DensityGrid::brick_row), share(1)); };
    return mix(plane(corner), plane(corner + DensityGrid::brick_plane), share(2));
}

/// Sums the light of short pieces of a ray, in each of which the source and the density are taken to vary alike.
class EmissionSum {
  public:
    EmissionSum(Rgb<float> extinction, Grid::Falloff falloff) : extinction_(extinction), falloff_(falloff) {}

    /// `source` is its integral over the piece.
    void add(double start, float length, float mass, Rgb<float> source) {
        const Rgb<float> depth = extinction_ * mass;
        const Rgb<float> through = depth == grey(depth.r) ? grey(exp32(-depth.r)) : exp32(depth * -1.0f);
        const Rgb<float> seen{seen_share(depth.r, through.r), seen_share(depth.g, through.g),
                              seen_share(depth.b, through.b)};
        // The light of a dense piece comes from its start.
        const auto t = static_cast<float>(start) + falloff_.before + length / (2 + mean(depth));
        light = light + transmittance * seen * source * (1 / (1 + square(square(t / falloff_.reach))));
        transmittance = transmittance * through;
    }

    Rgb<float> light{}, transmittance = grey(1.0f);

  private:
    Rgb<float> extinction_;
    Grid::Falloff falloff_;
};

}  // namespace

Grid::Grid(std::shared_ptr<const DensityGrid> densities, const Frame<double>& placement)
    : densities_(std::move(densities)),
      placement_(placement),
      to_lattice_(inverse(placement).value_or(Frame<double>{})) {}

Column<double> Grid::column(const Ray<double>& ray, double t_max, double enough) const {
    Column<double> column{0, t_max};
    march_bricks(*densities_, to_world(to_lattice_, ray), t_max, [&](const BrickCrossing& brick) {
        const DensityGrid::Corners<float>& corners = densities_->densities[brick.brick.densities];
        const auto left = static_cast<float>(enough - column.mass);
        float passed = 0;
        const bool has_ended = march_cells(brick, [&](const CellCrossing& cell) {
            const CellDensity density(corners, cell, brick.direction);
            const float mass = density.mass(cell.length);
            if (passed + mass > left) [[unlikely]] {
                column = {enough,
                          brick.start + (cell.start + density.reach(max(left - passed, 0.0f), mass, cell.length))};
                return true;
            }
            passed += mass;
            return false;
        });
        if (!has_ended) column.mass += passed;
        return has_ended;
    });
    return column;
}

Rgb<float> Grid::emission(const Ray<double>& ray, double t_max, Rgb<float> extinction, Falloff weight) const {
    const DensityGrid& grid = *densities_;
    EmissionSum sum(extinction, weight);
    march_bricks(grid, to_world(to_lattice_, ray), t_max, [&](const BrickCrossing& brick) {
        const DensityGrid::Corners<float>& corners = grid.densities[brick.brick.densities];
        const bool is_dark = !grid.sources.empty() && brick.brick.sources == 0;
        float dark_mass = 0;
        march_cells(brick, [&](const CellCrossing& cell) {
            const CellDensity density(corners, cell, brick.direction);
            if (is_dark) {
                dark_mass += density.mass(cell.length);
                return false;
            }
            const int pieces = 1 + static_cast<int>(min(cell.length / weight.step, 32.0f));
            const float length = cell.length / static_cast<float>(pieces);
            float before = 0;
            for (int i = 0; i < pieces; ++i) {
                const float start = static_cast<float>(i) * length, after = density.mass(start + length);
                const float mass = max(after - std::exchange(before, after), 0.0f);
                const native::Quad middle = cell.origin + brick.direction * (start + length / 2);
                sum.add(brick.start + (cell.start + start), length, mass,
                        grid.sources.empty()
                            ? grey(mass)
                            : interpolated(grid.sources[brick.brick.sources], cell.corner, middle) * length);
            }
            return false;
        });
        if (is_dark) sum.add(0, 0, dark_mass, {});
        return max_component(sum.transmittance) < 1e-9f;
    });
    return sum.light;
}

Rgb<float> Grid::source_at(Point<double> p) const {
    const DensityGrid& grid = *densities_;
    if (!contains(grid.bounds, p)) return {};
    LatticeIndex brick{}, cell{};
    native::Quad place{};
    for (int axis = 0; axis < 3; ++axis) {
        const int whole = min(static_cast<int>(component(p, axis)),
                              grid.root_size[axis] * DensityGrid::node_side * DensityGrid::brick_side - 1);
        brick[axis] = whole / DensityGrid::brick_side;
        cell[axis] = whole % DensityGrid::brick_side;
        place[axis] = static_cast<float>(component(p, axis) - whole);
    }
    const auto [densities, sources] = grid.brick_at(brick);
    return grid.sources.empty() ? grey(interpolated(grid.densities[densities], corner_index(cell), place))
                                : interpolated(grid.sources[sources], corner_index(cell), place);
}

}  // namespace glimt
