#pragma once

#include <glimt/accel/bvh/reference.h>
#include <glimt/accel/bvh/tree.h>

#include <tbb/concurrent_vector.h>

#include <vector>

namespace glimt::bvh {

/// A node of the binary tree from which the wide one is picked, by the dynamic programme of Ylitie, Karras and Laine
/// 2017, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs".
struct BinaryNode {
    Box<float> box;
    /// The first of two neighbours in `BinaryTree::nodes`; 0 if there are none.
    uint32_t children;
    /// Its run in `BinaryTree::items`. The count is zero unless the node is best made a leaf.
    uint32_t first_item, item_count;
    /// Entry k: the least cost of the subtree if it may take k + 1 of a wide node's children.
    std::array<float, fan_out - 1> costs;
};

struct BinaryTree {
    /// The root is first.
    tbb::concurrent_vector<BinaryNode> nodes;
    std::vector<uint32_t> items;
};

/// Without items it has no nodes.
[[nodiscard]] BinaryTree build_binary(const Items& items);

/// How two siblings best share some of a wide node's children.
struct Sharing {
    float cost;
    int for_first;
};

inline Sharing share(const BinaryNode& first, const BinaryNode& second, int places) {
    Sharing best{infinity<float>, 1};
    for (int k = 1; k < places; ++k) {
        const float cost = first.costs[k - 1] + second.costs[places - k - 1];
        if (cost < best.cost) best = {cost, k};
    }
    return best;
}

}  // namespace glimt::bvh
