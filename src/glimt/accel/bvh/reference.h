#pragma once

#include <glimt/accel/bvh/tree.h>

#include <array>
#include <bit>

namespace glimt::bvh {

using native::Quad;

/// An AABB in two SIMD vectors, for the builder's inner loops. The fourth lanes are unused.
struct Bounds {
    Quad low = Quad{} + infinity<float>;
    Quad high = Quad{} - infinity<float>;
};

inline Bounds merge(const Bounds& a, const Bounds& b) {
    return {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}
inline Bounds overlap(const Bounds& a, const Bounds& b) {
    return {a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
}
inline bool is_empty(const Bounds& b) { return b.low[0] > b.high[0] || b.low[1] > b.high[1] || b.low[2] > b.high[2]; }

/// Half the surface area, times the square of `unit`. The bounds must not be empty.
inline float half_area(const Bounds& bounds, float unit) {
    const Quad size = (bounds.high - bounds.low) * unit;
    const Quad products = size * __builtin_shufflevector(size, size, 1, 2, 0, 3);
    return products[0] + products[1] + products[2];
}

inline Quad quad_of(Point<float> p) { return Quad{p.x, p.y, p.z, 0}; }

/// An item of the TLAS that is not a face: a mesh instance, another shape, or a node or a leaf that is already built.
struct Child {
    Bounds bounds;
    NodeRef ref;
};

/// The input of a BVH build: a range of faces, then the others. Items are numbered in that order.
struct Items {
    const Primitives& primitives;
    FaceRange faces;
    std::span<const Child> others{};
};

/// An SBVH reference: an item, or the part of it within the bounds. Its index is packed in lane 3 of `low`.
struct Reference : Bounds {
    /// Makes the packed index a normal float, since arithmetic on denormals can be slow.
    static constexpr uint32_t exponent = 0x30000000;

    Reference() = default;
    Reference(const Bounds& bounds, uint32_t item) : Bounds(bounds) { low[3] = std::bit_cast<float>(item | exponent); }

    [[nodiscard]] uint32_t item() const { return std::bit_cast<uint32_t>(float{low[3]}) & ~exponent; }
};

/// They are padded for the rounding of the triangle test.
[[nodiscard]] Bounds bounds_of_face(const Primitives& primitives, uint32_t face);

[[nodiscard]] Reference reference_to(const Items& items, uint32_t item);

/// Clips a reference to each side of an axis-aligned plane. One part may be empty.
[[nodiscard]] std::array<Reference, 2> cut(const Items& items, const Reference& reference, int axis, float position);

}  // namespace glimt::bvh
