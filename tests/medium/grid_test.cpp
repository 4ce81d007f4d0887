#include <glimt/io/vdb/voxels.h>
#include <glimt/medium/grid.h>

#include "support/uniforms.h"

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

struct DenseGrid {
    LatticeIndex size;
    std::vector<float> values;
};

/// By the definition: each value is a tent about its cell's centre.
double density_at(const DenseGrid& grid, Point<double> p) {
    if (min(p.x, min(p.y, p.z)) < 0 || max(p.x, max(p.y, p.z)) > 1) return 0;
    const auto [nx, ny, nz] = grid.size;
    const auto tent = [](double place, int i) { return max(1 - abs(place - (i + 0.5)), 0.0); };
    double sum = 0;
    for (int i = 0; i < nx * ny * nz; ++i) {
        if (grid.values[i] == 0) continue;
        sum += grid.values[i] * tent(p.x * nx, i % nx) * tent(p.y * ny, i / nx % ny) * tent(p.z * nz, i / nx / ny);
    }
    return sum;
}

double mass_by_midpoints(const DenseGrid& grid, const Ray<double>& ray, double t) {
    constexpr int steps = 4000;
    double sum = 0;
    for (int i = 0; i < steps; ++i) sum += density_at(grid, at(ray, (i + 0.5) * t / steps));
    return sum * t / steps;
}

TEST(Grid, ColumnsAgreeWithQuadrature) {
    Uniforms uniforms;
    DenseGrid densities{{19, 3, 9}, std::vector<float>(size_t{19} * 3 * 9)};
    for (size_t i = 0; i < densities.values.size(); ++i) {  // The middle bricks stay empty.
        if (i % 19 < 6 || i % 19 > 16) densities.values[i] = uniforms.number();
    }
    const Frame<double> placement{{5, 6, 7}, {{0, 2, 0}, {3, 0, 1}, {0, 0, 4}}};
    Medium medium;
    const auto value = [&](size_t i) { return densities.values[i]; };
    set_grid(medium, dense_voxels(densities.size, value, placement, {}), {}, densities.size);
    const Grid grid(medium.grid, medium.placement);
    const auto inside = [&] { return Point<double>{uniforms.number(), uniforms.number(), uniforms.number()}; };
    for (int i = 0; i < 24; ++i) {
        const Point<double> through = inside();
        const Vector<double> along = i % 4 == 0 ? Vector<double>{-1, 0, 0} : normalize(inside() - through);
        const Ray<double> local{through - along * (i % 2), along};
        const Column<double> whole = grid.column(to_world(placement, local), 3, infinity<double>);
        EXPECT_EQ(whole.t, 3);
        EXPECT_NEAR(whole.mass, mass_by_midpoints(densities, local, 3), 5e-4);
        if (whole.mass == 0) continue;
        const Column<double> part = grid.column(to_world(placement, local), 3, 0.4 * whole.mass);
        EXPECT_NEAR(mass_by_midpoints(densities, local, part.t), 0.4 * whole.mass, 5e-4);
    }
}

}  // namespace
}  // namespace glimt::test
