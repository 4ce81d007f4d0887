#pragma once

// A piecewise-constant 2D distribution on the unit square, sampled by hierarchical warping (Clarberg et al. 2005,
// "Wavelet Importance Sampling"). Unlike an alias table it keeps the points stratified.

#include <glimt/sampling/warp.h>
#include <glimt/simd/records.h>

#include <span>
#include <vector>

namespace glimt {

/// The probability of a square's left half, and the conditional probability of the top of each half.
template <class F>
struct QuadtreeNode {
    F left, top_if_left, top_if_right, unused;
};

struct Quadtree {
    /// The grid has 2^levels cells a side.
    int levels = 0;
    /// The root first, then each level in rows.
    std::vector<QuadtreeNode<float>> nodes;
    /// The pdf in each cell, in row-major order.
    std::vector<float> densities;
};

template <class F>
struct SquareSample {
    Vector2<F> point;
    F density;
};

/// Builds a quadtree from the row-major weights of 4^levels cells. Their sum must be above zero.
[[nodiscard]] Quadtree make_quadtree(int levels, std::span<const float> weights);

/// Like `make_quadtree`, but drops levels while the highest peak stays sharp and the estimator's second moment grows by
/// at most 10%. Each level costs a sample one dependent load.
[[nodiscard]] Quadtree make_coarse_quadtree(int levels, std::vector<float> weights);

inline namespace GLIMT_ISA {

template <Real F>
F density_at(const Quadtree& tree, Vector2<F> point) {
    const auto cell = [&](F x) { return to_uint(clamp(x, 0.0f, below_one) * static_cast<float>(1 << tree.levels)); };
    return gather(tree.densities, (cell(point.y) << tree.levels) + cell(point.x));
}

template <Real F>
SquareSample<F> sample(const Quadtree& tree, Vector2<F> u) {
    UintOf<F> column = 0U, row = 0U;
    uint32_t level_start = 0;
    for (int level = 0; level < tree.levels; ++level) {
        const QuadtreeNode<F> node = gather(tree.nodes, level_start + (row << level) + column);
        const Choice<F> left = choose(u.x, node.left);
        const Choice<F> top = choose(u.y, select(left.yes, node.top_if_left, node.top_if_right));
        column = column + select(left.yes, column, column + 1U);
        row = row + select(top.yes, row, row + 1U);
        u = {left.rest, top.rest};
        level_start += 1U << (2 * level);
    }
    const auto side = static_cast<float>(1 << tree.levels);
    const F most = 1.0f - side * roundoff<F>;  // More could round up into the next cell, whose density differs.
    const Vector2<F> in_cells{to_float(column) + min(u.x, most), to_float(row) + min(u.y, most)};
    return {in_cells * (1.0f / side), gather(tree.densities, (row << tree.levels) + column)};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
