#include <glimt/geometry/box.h>
#include <glimt/medium/grid.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace glimt {
namespace {

constexpr int brick_side = 8;

/// A ray by its axes.
struct Line {
    std::array<double, 3> origin, direction;
};

/// Calls `visit(cube, enter, leave)` for the cubes of that side between two parameters, until it returns true
/// (Amanatides and Woo 1987, "A Fast Voxel Traversal Algorithm for Ray Tracing").
bool march(const Line& line, int side, std::array<int, 3> first, std::array<int, 3> last, double t, double end,
           auto visit) {
    std::array<int, 3> cube{};
    std::array<double, 3> exits{};
    const auto exit_along = [&](size_t axis) {
        const double speed = line.direction[axis];
        return speed == 0 ? infinity<double> : ((cube[axis] + (speed > 0 ? 1 : 0)) * side - line.origin[axis]) / speed;
    };
    for (size_t axis = 0; axis < 3; ++axis) {
        const double place = std::floor((line.origin[axis] + t * line.direction[axis]) / side);
        cube[axis] = static_cast<int>(clamp(place, first[axis], last[axis]));
        exits[axis] = exit_along(axis);
    }
    while (true) {
        const auto axis = static_cast<size_t>(std::ranges::min_element(exits) - exits.begin());
        const double leave = clamp(exits[axis], t, end);
        if (leave > t && visit(cube, t, leave)) return true;
        cube[axis] += line.direction[axis] > 0 ? 1 : -1;
        if (leave == end || cube[axis] < first[axis] || cube[axis] > last[axis]) return false;
        exits[axis] = exit_along(axis);
        t = leave;
    }
}

/// The trilinear density of one cell along a line.
struct CellCrossing {
    const Line& line;
    std::array<int, 3> cell;
    std::array<double, 8> corners;

    [[nodiscard]] double density(double t) const {
        const auto share = [&](size_t axis) {
            return clamp(line.origin[axis] + t * line.direction[axis] - cell[axis], 0.0, 1.0);
        };
        const double x = share(0), y = share(1);
        const auto plane = [&](size_t i) {
            return mix(mix(corners[i], corners[i + 1], x), mix(corners[i + 2], corners[i + 3], x), y);
        };
        return mix(plane(0), plane(4), share(2));
    }

    /// The density is a cubic, for which Gauss's two points are exact.
    [[nodiscard]] double mass(double from, double to) const {
        const double half = (to - from) / 2, offset = half * std::numbers::inv_sqrt3;
        return half * (density(from + half - offset) + density(from + half + offset));
    }

    /// Where the mass from `enter` on reaches `wanted`, by Newton's method within a bracket.
    [[nodiscard]] double reach(double enter, double leave, double wanted) const {
        double low = enter, high = leave, t = (enter + leave) / 2;
        for (int step = 0; step < 40; ++step) {
            const double excess = mass(enter, t) - wanted;
            if (abs(excess) <= 1e-7 * wanted) break;
            (excess < 0 ? low : high) = t;
            const double next = t - excess / density(t);
            t = next > low && next < high ? next : (low + high) / 2;
        }
        return t;
    }
};

}  // namespace

Grid::Grid(std::shared_ptr<const DensityGrid> densities, const Frame<double>& placement)
    : densities_(std::move(densities)) {
    const auto [nx, ny, nz] = densities_->size;
    const Frame<double> cube_to_lattice{.origin = {0.5, 0.5, 0.5},
                                        .axes = {{1.0 * nx, 0, 0}, {0, 1.0 * ny, 0}, {0, 0, 1.0 * nz}}};
    to_lattice_ = cube_to_lattice * inverse(placement).value_or(Frame<double>{});
    bricks_ = {nx / brick_side + 1, ny / brick_side + 1, nz / brick_side + 1};
    is_filled_.resize(brick_number({0, 0, bricks_[2]}));
    auto value = densities_->values.begin();
    for (int z = 0; z < nz; ++z) {
        for (int y = 0; y < ny; ++y) {
            for (int x = 0; x < nx; ++x) {
                if (*value++ == 0) continue;
                for (int i = 0; i < 8; ++i) {  // The eight cells around it.
                    is_filled_[brick_number(
                        {(x + i % 2) / brick_side, (y + i / 2 % 2) / brick_side, (z + i / 4) / brick_side})] = true;
                }
            }
        }
    }
}

size_t Grid::brick_number(Index brick) const {
    return (static_cast<size_t>(brick[2]) * bricks_[1] + brick[1]) * bricks_[0] + brick[0];
}

std::array<double, 8> Grid::corners(Index cell) const {
    const auto [nx, ny, nz] = densities_->size;
    std::array<double, 8> values{};
    for (int i = 0; i < 8; ++i) {
        const int x = cell[0] - 1 + i % 2, y = cell[1] - 1 + i / 2 % 2, z = cell[2] - 1 + i / 4;
        if (x < 0 || y < 0 || z < 0 || x >= nx || y >= ny || z >= nz) continue;
        values[i] = densities_->values[(static_cast<size_t>(z) * ny + y) * nx + x];
    }
    return values;
}

Column<double> Grid::column(const Ray<double>& ray, double t_max, double enough) const {
    const auto [o, d] = to_world(to_lattice_, ray);
    const Line line{{o.x, o.y, o.z}, {d.x, d.y, d.z}};
    Column<double> column{0, t_max};
    const auto [nx, ny, nz] = densities_->size;
    const Box<double> filled{{0.5, 0.5, 0.5}, {nx + 0.5, ny + 0.5, nz + 0.5}};
    const auto [start, end] = intersect(Ray<double>{o, d}, filled, 0, t_max).value_or(Passage<double>{});
    if (!(start < end && end < infinity<double>)) return column;

    const auto cross_cell = [&](Index cell, double enter, double leave) {
        const CellCrossing crossing{line, cell, corners(cell)};
        const double mass = crossing.mass(enter, leave);
        if (column.mass + mass > enough) {
            column = {enough, crossing.reach(enter, leave, enough - column.mass)};
            return true;
        }
        column.mass += mass;
        return false;
    };
    const auto cross_brick = [&](Index brick, double enter, double leave) {
        if (!is_filled_[brick_number(brick)]) return false;
        const Index first{brick[0] * brick_side, brick[1] * brick_side, brick[2] * brick_side};
        const Index last{first[0] + brick_side - 1, first[1] + brick_side - 1, first[2] + brick_side - 1};
        return march(line, 1, first, last, enter, leave, cross_cell);
    };
    march(line, brick_side, {}, {bricks_[0] - 1, bricks_[1] - 1, bricks_[2] - 1}, start, end, cross_brick);
    return column;
}

}  // namespace glimt
