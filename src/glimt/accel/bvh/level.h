#pragma once

#include <glimt/accel/bvh/binary.h>

namespace glimt::bvh {

/// A wide node before it is written: the binary nodes that are its children, and the references to them.
struct WideNode {
    size_t line = 0;
    int count = 0;
    std::array<const BinaryNode*, fan_out> members{};
    std::array<NodeRef, fan_out> refs{};
    std::array<uint32_t, fan_out> order{};
};

/// The TLAS, a BLAS or a subtree, while it is built.
struct Level {
    Items items;
    BinaryTree binary{};
    std::vector<WideNode> wide_nodes{};
};

/// The TLAS's mesh instances and other shapes.
[[nodiscard]] std::vector<Child> special_items(const Primitives& primitives);

/// Builds the binary trees, in parallel.
void build_binaries(std::span<Level> levels);

/// Collapses the level's binary tree, and gives it the cache lines from `end` on, with its root first. Advances `end`,
/// and returns the stack depth that the level needs.
uint32_t lay_out(Level& level, size_t& end);

/// Gives the tree room for that many cache lines and `spare` more, unless it has those. It keeps the first `kept`.
void reserve(Tree& tree, size_t lines, size_t spare, size_t kept);

/// Writes the nodes and leaves of levels that have been laid out.
void write_levels(std::span<const Level> levels, Tree& tree);

void write_leaf(const Primitives& primitives, std::span<const uint32_t> faces, std::byte* to);

void set_bounds(Node& node, size_t slot, const Bounds& bounds);
/// Orders the children for each octant by their centres along its diagonal.
void set_order(Node& node, const std::array<Bounds, fan_out>& children);

[[nodiscard]] Bounds bounds_at(const Node& node, size_t slot);

[[nodiscard]] inline std::byte* line_of(const Tree& tree, NodeRef ref) {
    return tree.lines.get() + size_t{index_of(ref)} * line_size;
}

}  // namespace glimt::bvh
