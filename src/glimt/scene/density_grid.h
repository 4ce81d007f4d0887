#pragma once

#include <glimt/geometry/box.h>
#include <glimt/math/rgb.h>

#include <array>
#include <cstdint>
#include <vector>

namespace glimt {

using LatticeIndex = std::array<int, 3>;

/// Densities at the points of the unit lattice, interpolated trilinearly. It is sparse, in three levels as VDB is
/// (Museth 2013, "VDB: High-Resolution Sparse Volumes with Dynamic Topology"): a root of nodes, which hold bricks.
struct DensityGrid {
    /// In cells, and in bricks.
    static constexpr int brick_side = 8, node_side = 16;
    static constexpr size_t brick_row = brick_side + 1, brick_plane = brick_row * brick_row;
    static constexpr size_t node_size = size_t{node_side} * node_side * node_side;

    /// For all the corners of a brick's cells, so that a cell needs no other brick. x runs fastest, then y.
    template <class T>
    using Corners = std::array<T, brick_plane * brick_row>;

    /// Indices into the lists of those names. Their first entries are all zero.
    struct Brick {
        uint32_t densities = 0, sources = 0;
    };

    /// There is nothing outside these. No coordinate is negative.
    Box<double> bounds{{0, 0, 0}, {1, 1, 1}};
    LatticeIndex root_size{1, 1, 1};
    /// Indices into `nodes`, whose first is empty.
    std::vector<uint32_t> root{0};
    std::vector<std::array<Brick, node_size>> nodes{{}};
    /// Finite and not negative.
    std::vector<Corners<float>> densities{{}};
    /// What takes the density's place in the medium's emission. If it is empty, nothing does.
    std::vector<Corners<Rgb<float>>> sources{};

    /// Its index must be within the root.
    [[nodiscard]] Brick brick_at(LatticeIndex brick) const {
        const size_t x = brick[0], y = brick[1], z = brick[2];
        const uint32_t node = root[(z / node_side * root_size[1] + y / node_side) * root_size[0] + x / node_side];
        return nodes[node][(z % node_side * node_side + y % node_side) * node_side + x % node_side];
    }
};

[[nodiscard]] inline Point<double> point_of(LatticeIndex index) {
    return {1.0 * index[0], 1.0 * index[1], 1.0 * index[2]};
}

/// The place of a point in `DensityGrid::Corners`.
[[nodiscard]] inline size_t corner_index(LatticeIndex in_brick) {
    return in_brick[2] * DensityGrid::brick_plane + in_brick[1] * DensityGrid::brick_row + in_brick[0];
}

}  // namespace glimt
