#include <glimt/sampling/quadtree.h>

#include <algorithm>
#include <numeric>

namespace glimt {
namespace {

/// The sums of a grid's blocks of two by two.
template <class T>
std::vector<T> by_quarters(const std::vector<T>& cells, int levels) {
    const size_t side = size_t{1} << levels;
    std::vector<T> sums(cells.size() / 4);
    for (size_t i = 0; i < cells.size(); ++i) sums[(i / side / 2 * side + i % side) / 2] += cells[i];
    return sums;
}

}  // namespace

Quadtree make_quadtree(int levels, std::span<const float> weights) {
    const auto share = [](double part, double rest) { return static_cast<float>(part > 0 ? part / (part + rest) : 0); };
    Quadtree tree{.levels = levels, .nodes = std::vector<QuadtreeNode<float>>(weights.size() / 3), .densities = {}};
    std::vector<double> sums(weights.begin(), weights.end());
    for (int level = levels - 1; level >= 0; --level) {
        const size_t side = size_t{1} << level;
        for (size_t node = 0; node < side * side; ++node) {  // A sum never overwrites one that is still to be read.
            const size_t top = node / side * 4 * side + node % side * 2, bottom = top + 2 * side;
            const double left = sums[top] + sums[bottom], right = sums[top + 1] + sums[bottom + 1];
            tree.nodes[side * side / 3 + node] = {share(left, right), share(sums[top], sums[bottom]),
                                                  share(sums[top + 1], sums[bottom + 1]), 0};
            sums[node] = left + right;
        }
    }
    const double mean_weight = sums[0] / static_cast<double>(weights.size());
    for (const float weight : weights) tree.densities.push_back(static_cast<float>(weight / mean_weight));
    return tree;
}

Quadtree make_coarse_quadtree(int levels, std::vector<float> weights) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    const double peak = std::ranges::max(weights);
    std::vector<double> squares(weights.begin(), weights.end());
    for (double& weight : squares) weight *= weight;
    for (double cells_in_one = 4; levels > 0; --levels, cells_in_one *= 4) {
        std::vector<float> merged = by_quarters(weights, levels);
        squares = by_quarters(squares, levels);
        double mean_square = 0;
        for (size_t i = 0; i < merged.size(); ++i) mean_square += merged[i] > 0 ? squares[i] / merged[i] / total : 0;
        if (mean_square * cells_in_one > 1.1 || std::ranges::max(merged) < 0.8 * cells_in_one * peak) break;
        weights = std::move(merged);
    }
    return make_quadtree(levels, weights);
}

}  // namespace glimt
