#pragma once

// A k-d tree that divides the points where paths scatter into cells, by position and by normal. Cells hold equally
// many points, so they are small where many paths go, and a scene's size and units do not matter.

#include <glimt/math/vector.h>
#include <glimt/simd/records.h>

#include <vector>

namespace glimt {

/// A position, then the normal on the viewer's side; zero in a medium.
template <class F>
using CellKey = std::array<F, 6>;

/// Two levels of the tree. The lowest three bits of each split name its axis.
template <class F>
struct CellNode {
    UintOf<F> split, split_below, split_above, unused;
};

struct CellTree {
    static constexpr int levels = 12;
    /// Those that share their upper bits are neighbours.
    static constexpr uint32_t count = 1 << levels;

    /// The children of node i are 4i + 1 to 4i + 4.
    std::vector<CellNode<float>> nodes;
};

[[nodiscard]] CellTree make_cell_tree(std::vector<CellKey<float>> keys);

inline namespace GLIMT_ISA {

template <Real F>
CellKey<F> cell_key(Point<F> position, Vector<F> normal) {
    return {position.x, position.y, position.z, normal.x, normal.y, normal.z};
}

template <Real F>
Mask<F> is_above(const CellKey<F>& key, UintOf<F> split) {
    const Mask<F> one = (split & 1U) != 0U;
    const F along = select((split & 2U) != 0U, select(one, key[3], key[2]), select(one, key[1], key[0]));
    return select((split & 4U) != 0U, select(one, key[5], key[4]), along) > std::bit_cast<F>(split);
}

/// Of several vectors at once, since each one's descent spends most of its time waiting for loads.
template <size_t Count>
std::array<Uint, Count> cells_of(const CellTree& tree, const std::array<CellKey<Float>, Count>& keys) {
    std::array<Uint, Count> indices{};
    for (int level = 0; level < CellTree::levels; level += 2) {
        for (size_t i = 0; i < Count; ++i) {
            const CellNode<Float> node = level == 0 ? broadcast<Float>(tree.nodes[0]) : gather(tree.nodes, indices[i]);
            const Bool first = is_above(keys[i], node.split);
            const Bool second = is_above(keys[i], select(first, node.split_above, node.split_below));
            indices[i] = (indices[i] << 2) + select(first, Uint(3U), 1U) + select(second, Uint(1U), 0U);
        }
    }
    for (Uint& index : indices) index = index - CellTree::count / 3;
    return indices;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
