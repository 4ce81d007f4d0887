#include <glimt/sampling/quadtree.h>

namespace glimt {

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

}  // namespace glimt
