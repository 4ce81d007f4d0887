#pragma once

// A ray's traversal state, and the SIMD ray-box and ray-triangle tests.

#include <glimt/accel/accelerator.h>
#include <glimt/accel/bvh/wide_simd.h>
#include <glimt/geometry/watertight.h>

namespace glimt::inline GLIMT_ISA {

/// A ray with the values that traversal precomputes.
template <class F>
struct TravRay {
    std::array<F, 3> origin, inverse;
    /// The shear of the watertight test, as in `RaySpace`.
    std::array<F, 2> shear;
    /// The axis permutation of the watertight test, one byte per axis.
    UintOf<F> axes;
    /// Bytes 0 to 2: the offsets in a node of the near x, y and z planes. Byte 3: the octant's shift in `Node::order`.
    UintOf<F> entries;
};

/// One ray's traversal state. It fills a cache line.
template <class F>
struct RayState {
    TravRay<F> ray;
    /// The nearest hit so far. For a world-space face, `instance` stays `none` until the end.
    F t;
    UintOf<F> instance, face;
    /// The instance whose BLAS the ray is in, or `none`.
    UintOf<F> inst;
    /// The node to visit next, and the index of the top of the ray's stack.
    UintOf<F> ref, top;
};

template <Real F>
TravRay<F> trav_ray(const Ray<F>& ray) {
    using U = UintOf<F>;
    const Vector<F> d = ray.direction, size = abs(d);
    const Mask<F> along_z = size.z > max(size.x, size.y), along_y = size.y > size.x;
    const Vector<F> viewed = select(along_z, d, select(along_y, Vector<F>{d.z, d.x, d.y}, Vector<F>{d.y, d.z, d.x}));
    // Keep the inverse direction finite, so that the slab test never computes 0 times infinity.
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

/// The slab test: pushes the children that the ray hits, nearest last if `Ordered`, and returns their count. Entry
/// distances are scaled down slightly, so that rounding loses no hit (Ize 2013, "Robust BVH Ray Traversal").
template <bool Ordered>
[[gnu::always_inline]] inline uint32_t push_children(const RayState<float>& state, const bvh::Node& node,
                                                     StackPointer stack) {
    constexpr float early = 1 - 16 * roundoff<float>;
    const auto larger = [](IntN a, IntN b) { return a > b ? a : b; };
    const auto smaller = [](IntN a, IntN b) { return a < b ? a : b; };
    const TravRay<float>& ray = state.ray;
    Distances enters, leaves;
#pragma GCC unroll 2
    for (size_t part = 0; part < enters.size(); ++part) {
        // Compared as integers, negative floats are misordered among themselves, but they all give the same result.
        const auto distance = [&](int axis, uint32_t other_side) {
            const char* side = reinterpret_cast<const char*>(&node) + (byte_of(ray.entries, axis) ^ other_side);
            return IntN((load<FloatN>(side + part * sizeof(FloatN)) - ray.origin[axis]) * ray.inverse[axis]);
        };
        const IntN enter = larger(larger(distance(0, 0), distance(1, 0)), larger(distance(2, 0), IntN{}));
        leaves[part] =
            smaller(smaller(distance(0, 32), distance(1, 32)), smaller(distance(2, 32), IntN(state.t - FloatN{})));
        enters[part] = IntN(FloatN(enter) * early);
    }
    return compact<Ordered>(stack, node.children.data(), enters, leaves, Ordered ? node.order.data() : nullptr,
                            byte_of(ray.entries, 3));
}

/// A ray's intersections with the triangles of a leaf.
struct LeafHits {
    /// Each triangle's t, or `no_distance` if it is missed or lies beyond the nearest hit so far.
    Distances distances;
    /// Masks of the triangles that are hit, and of those hits where an edge function rounded to zero.
    uint32_t found, unsure;
};

inline constexpr int32_t no_distance = INT32_MAX;

/// `intersect_watertight` on all triangles of a leaf at once, bit for bit.
[[gnu::always_inline]] inline void intersect_leaf(const RayState<float>& state, const float* leaf, size_t count,
                                                  LeafHits& hits) {
    const TravRay<float>& ray = state.ray;
    const size_t x = byte_of(ray.axes, 0), y = byte_of(ray.axes, 1), z = byte_of(ray.axes, 2);
    const Point<float> from{ray.origin[x], ray.origin[y], ray.origin[z]};
    const auto rows = [](const float* first) { return load<FloatN>(first); };
    const auto doubles = [](const float* first) { return load_doubles(first); };
    const auto point_in = [&]<class V>(V zero) { return Point<V>{from.x - zero, from.y - zero, from.z - zero}; };
    const auto shear_in = [&]<class V>(V zero) { return Vector2<V>{ray.shear[0] - zero, ray.shear[1] - zero}; };
    const auto triangles_at = [&](size_t column, auto load_row) {
        const auto corner = [&](size_t i) {
            const float* of_x = leaf + i * count + column;
            return Point<decltype(load_row(leaf))>{load_row(of_x + 3 * count * x), load_row(of_x + 3 * count * y),
                                                   load_row(of_x + 3 * count * z)};
        };
        return Triangle<decltype(load_row(leaf))>{corner(0), corner(1), corner(2)};
    };
    uint32_t found = 0, sure = 0;
#pragma GCC unroll 2
    for (size_t part = 0; part < hits.distances.size(); ++part) {
        const FloatN depth = from_doubles([&](size_t lane) {
            return depth_of_plane(point_in(Doubles{}), shear_in(Doubles{}),
                                  triangles_at(part * simd_width + lane, doubles));
        });
        const auto [a, b, c] = triangles_at(part * simd_width, rows);
        const Point<FloatN> origin = point_in(FloatN{});
        const Vector2<FloatN> shear = shear_in(FloatN{});
        const FloatN t = within_corners(depth, a.z - origin.z, b.z - origin.z, c.z - origin.z) * ray.inverse[z];

        const auto [u, v, w] =
            edge_sides(sheared(a - origin, shear), sheared(b - origin, shear), sheared(c - origin, shear));
        const FloatN low = u < v ? u : v, high = u > v ? u : v;
        const FloatN least = low < w ? low : w, most = high > w ? high : w;
        const FloatN inside = least > -most ? least : -most;  // Negative outside the triangle, zero on an edge.
        const IntN is_found = (inside >= 0) & (t > 0) & (t <= state.t) & (slots(part) < static_cast<int32_t>(count));
        hits.distances[part] = is_found ? IntN(t) : no_distance;
        found |= bits(is_found) << (part * simd_width);
        sure |= bits(inside > 0) << (part * simd_width);
    }
    hits.found = found;
    hits.unsure = found & ~sure;
}

}  // namespace glimt::inline GLIMT_ISA
