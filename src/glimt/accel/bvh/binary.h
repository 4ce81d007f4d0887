#pragma once

#include <glimt/accel/bvh/reference.h>
#include <glimt/accel/bvh/tree.h>

#include <tbb/concurrent_vector.h>

#include <vector>

namespace glimt::bvh {

/// A node of the binary BVH that is collapsed into the 8-wide one, by the dynamic programming of Ylitie, Karras and
/// Laine 2017, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs".
struct BinaryNode {
    Box<float> box;
    /// The index of the first of two adjacent children in `BinaryTree::nodes`; 0 if there are none.
    uint32_t children;
    /// Its range in `BinaryTree::items`. The count is zero unless the node is cheapest as a leaf.
    uint32_t first_item, item_count;
    /// Entry k is the subtree's least SAH cost if it may fill k + 1 child slots of a wide node.
    std::array<float, fan_out - 1> costs;
};

struct BinaryTree {
    /// The root is first.
    tbb::concurrent_vector<BinaryNode> nodes;
    std::vector<uint32_t> items;
};

/// Builds a binary SBVH, top down. With no items it has no nodes.
[[nodiscard]] BinaryTree build_binary(const Items& items);

/// The cheapest way to distribute a wide node's child slots between two siblings.
struct Distribution {
    float cost;
    int for_first;
};

inline Distribution distribute(const BinaryNode& first, const BinaryNode& second, int places) {
    Distribution best{infinity<float>, 1};
    for (int k = 1; k < places; ++k) {
        const float cost = first.costs[k - 1] + second.costs[places - k - 1];
        if (cost < best.cost) best = {cost, k};
    }
    return best;
}

}  // namespace glimt::bvh
