#pragma once

// The layout of our BVH: nodes of eight children and leaves of up to eight triangles, in one block of cache lines.

#include <glimt/accel/primitives.h>

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace glimt::bvh {

inline constexpr int fan_out = 8;

/// Names a child. The lowest two bits are its kind, the next three a detail, and the rest an index.
using Link = uint32_t;

enum class LinkKind : uint8_t {
    /// The index counts cache lines.
    Node,
    /// The index counts cache lines, and the detail is the number of triangles less one.
    Leaf,
    /// The detail is a `Special`.
    Special,
    /// The bottom of a ray's stack.
    End,
};

enum class Special : uint8_t {
    /// The index is for `try_shape`.
    Shape,
    /// The index is into `Primitives::copies`.
    Copy,
    /// On a ray's stack: it has been through a copy, and returns to the world's coordinates.
    LeaveCopy,
};

inline constexpr size_t index_limit = size_t{1} << 27;
inline constexpr size_t line_size = 64;

struct alignas(line_size) Node {
    /// For x, y and z: the children's low sides, then their high sides. A missing child's box is empty.
    std::array<std::array<float, fan_out>, 6> sides;
    std::array<Link, fan_out> children;
    /// Bits 3k to 3k + 2 of entry i: the child that is i-th farthest for a ray in octant k, whose bits are the signs
    /// of its direction (Fuetterling et al. 2017, "Accelerated Single Ray Tracing for Wide Vector Units").
    std::array<uint32_t, fan_out> order;
};

/// A leaf of n triangles is rows of n words: the x of their corners a, b and c, the same for y and z, and their faces.
/// So memory is in proportion to n, while a row still loads as one vector.
inline constexpr size_t leaf_rows = 10;

struct FreeLines {
    void operator()(std::byte* lines) const;
};

struct Tree {
    std::unique_ptr<std::byte, FreeLines> lines;
    size_t bytes = 0;
    /// Nodes: one over the world's faces, copies and other shapes, and one for each shared mesh.
    Link root = 0;
    std::vector<Link> mesh_roots;
    /// The most links that a ray can have waiting.
    uint32_t stack_depth = 0;
};

/// The tree depends on the primitives alone, not on the threads that build it.
[[nodiscard]] Tree build_tree(const Primitives& primitives);

}  // namespace glimt::bvh

namespace glimt::inline GLIMT_ISA {

constexpr bvh::Link make_link(bvh::LinkKind kind, auto detail, size_t index) {
    return static_cast<bvh::Link>(index << 5 | static_cast<uint32_t>(detail) << 2 | static_cast<uint32_t>(kind));
}
constexpr uint32_t kind_of(bvh::Link link) { return link & 3; }
constexpr uint32_t detail_of(bvh::Link link) { return link >> 2 & 7; }
constexpr uint32_t index_of(bvh::Link link) { return link >> 5; }

}  // namespace glimt::inline GLIMT_ISA
