#pragma once

// One ray's state in the tree, and the two tests that it is put to.

#include <glimt/accel/accelerator.h>
#include <glimt/accel/bvh/rows.h>
#include <glimt/geometry/watertight.h>

namespace glimt::inline GLIMT_ISA {

/// A ray in the form that the tests want.
template <class F>
struct Sight {
    std::array<F, 3> origin, inverse;
    /// As in `RaySpace`.
    Vector2<F> shear;
    /// A byte for each of the view's axes.
    UintOf<F> axes;
    /// A byte for x, y and z: the offset in a node of the sides by which the ray enters. Then the shift of its order.
    UintOf<F> entries;
};

/// A cache line.
template <class F>
struct Walk {
    Sight<F> sight;
    /// The nearest hit so far. Of a face in world coordinates, the instance is still `none`.
    F t;
    UintOf<F> instance, face;
    /// The instance of the copy that it is in, or `none`.
    UintOf<F> copy;
    /// What it tests next, and where on the stacks that was.
    UintOf<F> link, top;
};

template <Real F>
Sight<F> sight_of(const Ray<F>& ray) {
    using U = UintOf<F>;
    const Vector<F> d = ray.direction, size = abs(d);
    const Mask<F> along_z = size.z > max(size.x, size.y), along_y = size.y > size.x;
    const Vector<F> viewed = select(along_z, d, select(along_y, Vector<F>{d.z, d.x, d.y}, Vector<F>{d.y, d.z, d.x}));
    // With a finite inverse, no slab gives 0 times infinity.
    const F least = max(abs(viewed.z) * 0x1p-60f, F(0x1p-126f));
    const auto invert = [&](F x) { return 1.0f / select(x < 0.0f, min(x, -least), max(x, least)); };
    const auto if_negative = [](F x, uint32_t axis) {
        return select(x < 0.0f, U(32U << (8 * axis) | 3U << (24 + axis)), U(0U));
    };
    return {{ray.origin.x, ray.origin.y, ray.origin.z},
            {invert(d.x), invert(d.y), invert(d.z)},
            {viewed.x / viewed.z, viewed.y / viewed.z},
            select(along_z, U(0x020100U), select(along_y, U(0x010002U), U(0x000201U))),
            0x804000U + if_negative(d.x, 0) + if_negative(d.y, 1) + if_negative(d.z, 2)};
}

inline uint32_t byte_of(const uint32_t& word, int i) {
    static_assert(std::endian::native == std::endian::little);
    return reinterpret_cast<const uint8_t*>(&word)[i];
}

/// Pushes the children whose boxes the ray meets, the nearest last if `Ordered`, and gives their number. Entry is
/// taken a little early, so that rounding here and in the triangle test loses no hit (Ize 2013, "Robust BVH Ray
/// Traversal").
template <bool Ordered>
[[gnu::always_inline]] inline uint32_t push_children(const Walk<float>& walk, const bvh::Node& node, Waiting stack) {
    constexpr float early = 1 - 16 * roundoff<float>;
    const auto larger = [](IntRow a, IntRow b) { return a > b ? a : b; };
    const auto smaller = [](IntRow a, IntRow b) { return a < b ? a : b; };
    const Sight<float>& sight = walk.sight;
    Verdicts enters, misses;
#pragma GCC unroll 2
    for (size_t part = 0; part < enters.size(); ++part) {
        // As integers, negative distances are out of order among themselves, but any of them decides alike.
        const auto distance = [&](int axis, uint32_t other_side) {
            const char* side = reinterpret_cast<const char*>(&node) + (byte_of(sight.entries, axis) ^ other_side);
            return IntRow((load<Row>(side + part * sizeof(Row)) - sight.origin[axis]) * sight.inverse[axis]);
        };
        const IntRow enter = larger(larger(distance(0, 0), distance(1, 0)), larger(distance(2, 0), IntRow{}));
        const IntRow leave =
            smaller(smaller(distance(0, 32), distance(1, 32)), smaller(distance(2, 32), IntRow(walk.t - Row{})));
        enters[part] = IntRow(Row(enter) * early);
        misses[part] = enters[part] > leave;
    }
    return keep<Ordered>(stack, node.children.data(), enters, misses, Ordered ? node.order.data() : nullptr,
                         byte_of(sight.entries, 3));
}

/// The triangles of a leaf whose outlines hold the ray, a bit each.
struct Crossings {
    uint8_t any;
    /// Where an edge's sign was lost in rounding.
    uint8_t unsure;
};

[[gnu::always_inline]] inline Crossings find_crossings(const Sight<float>& sight, const float* leaf, size_t count) {
    const auto rows_of = [&](int k) { return leaf + 3 * count * byte_of(sight.axes, k); };
    const auto origin = [&](int k) { return sight.origin[byte_of(sight.axes, k)]; };
    uint32_t outside = 0, unsure = 0;
#pragma GCC unroll 2
    for (size_t first = 0; first < bvh::fan_out; first += row_width) {
        const auto corner = [&](size_t i) {
            const auto offset = [&](int k) { return load<Row>(rows_of(k) + i * count + first) - origin(k); };
            return sheared<Row>({offset(0), offset(1), offset(2)}, {sight.shear.x - Row{}, sight.shear.y - Row{}});
        };
        const auto [u, v, w] = edge_sides(corner(0), corner(1), corner(2));
        const Row low = u < v ? u : v, high = u > v ? u : v;
        const Row least = low < w ? low : w, most = high > w ? high : w;
        outside |= bits((least < 0) & (most > 0)) << first;
        unsure |= bits(~((least > 0) | (most < 0))) << first;
    }
    return {static_cast<uint8_t>(~outside & ((1U << count) - 1)), static_cast<uint8_t>(unsure)};
}

/// The t at which the ray crosses the triangle in a leaf's `column`, to the bit as `intersect_watertight` has it.
[[gnu::always_inline]] inline float distance_to(const Sight<float>& sight, const float* column, size_t count) {
    const uint32_t x = byte_of(sight.axes, 0), y = byte_of(sight.axes, 1), z = byte_of(sight.axes, 2);
    const auto corner = [&](size_t i) {
        return Point<float>{column[3 * count * x + i * count], column[3 * count * y + i * count],
                            column[3 * count * z + i * count]};
    };
    const Point<float> origin{sight.origin[x], sight.origin[y], sight.origin[z]};
    return crossing_depth(origin, sight.shear, {corner(0), corner(1), corner(2)}) * sight.inverse[z];
}

}  // namespace glimt::inline GLIMT_ISA
