#pragma once

#include <glimt/geometry/ray.h>

namespace glimt {

/// A triangle, whose front is the side of (b - a) x (c - a).
template <class F>
struct Triangle {
    Point<F> a{}, b{}, c{};
};

/// The weights of a triangle's corners a, b and c. They sum to 1.
template <class F>
struct Barycentric {
    F w0{}, w1{}, w2{};
};

template <class F>
struct TriangleHit {
    Mask<F> found{};
    F t{};
    Barycentric<F> weights{};
    /// Whether the ray comes from the front.
    Mask<F> front{};
};

inline namespace GLIMT_ISA {

template <class To, class F>
constexpr Triangle<To> cast(const Triangle<F>& triangle) {
    return {cast<To>(triangle.a), cast<To>(triangle.b), cast<To>(triangle.c)};
}

/// The unnormalised normal, out of the front. Its length is twice the area.
template <class F>
constexpr Vector<F> area_normal(const Triangle<F>& triangle) {
    return cross(triangle.b - triangle.a, triangle.c - triangle.a);
}
template <class F>
F area(const Triangle<F>& triangle) {
    return F(0.5) * length(area_normal(triangle));
}
/// Of unit length, out of the front; zero if the triangle has no area.
template <std::floating_point F>
Normal<F> unit_normal(const Triangle<F>& triangle) {
    return as<Normal>(direction_of(area_normal(triangle)));
}

/// The image of a triangle, with b and c swapped if the frame mirrors, so that its front stays the front.
template <class F>
constexpr Triangle<F> to_world(const Frame<F>& frame, const Triangle<F>& triangle) {
    const Mask<F> swapped = mirrors(frame.axes);
    const Point<F> b = to_world(frame, triangle.b), c = to_world(frame, triangle.c);
    return {to_world(frame, triangle.a), select(swapped, c, b), select(swapped, b, c)};
}

namespace detail {

/// `1 / divisor`, or 0 if that or its product with a number up to `largest` could overflow.
template <class F>
constexpr F reciprocal_or_zero(F divisor, F largest) {
    const Mask<F> safe = abs(divisor) * F(std::numeric_limits<Scalar<F>>::max() / 4) > max(largest, F(1));
    return select(safe, F(1), F(0)) / select(safe, divisor, F(1));
}

}  // namespace detail

/// The weights of the point in the triangle's plane that is nearest to `p`. Each is negative beyond the edge opposite
/// its corner. They are (1, 0, 0) if the triangle has no area.
template <class F>
constexpr Barycentric<F> barycentric(const Triangle<F>& triangle, Point<F> p) {
    const auto& [a, b, c] = triangle;
    const Vector<F> normal = area_normal(triangle);
    // Scaling the normal down keeps the products at the square of the triangle's size, not its fourth power.
    const Vector<F> facing = normal * detail::reciprocal_or_zero(max_component(abs(normal)), F(1));
    const Vector<F> sides{triple_product(facing, c - b, p - b), triple_product(facing, a - c, p - c),
                          triple_product(facing, b - a, p - a)};
    const F scale = detail::reciprocal_or_zero(dot(facing, normal), max_component(abs(sides)));
    const auto [w0, w1, w2] = select(scale > F(0), sides * scale, Vector<F>{F(1), F(0), F(0)});
    return {w0, w1, w2};
}

/// Blends the values at the corners: numbers, vectors, normals, colours or points.
template <class F, class T>
constexpr T interpolate(const Barycentric<F>& weights, T a, T b, T c) {
    return a * weights.w0 + b * weights.w1 + c * weights.w2;
}
template <class F>
constexpr Point<F> interpolate(const Barycentric<F>& weights, Point<F> a, Point<F> b, Point<F> c) {
    return as<Point>(interpolate(weights, as<Vector>(a), as<Vector>(b), as<Vector>(c)));
}

/// Möller and Trumbore 1997, "Fast, Minimum Storage Ray/Triangle Intersection", arranged about the normal so that a
/// triangle without one is never hit. Edges count as inside, but rounding can let a ray slip between neighbours.
/// Found or not, t and the weights say where the ray's line meets the triangle's plane; if it does not, they are 0 and
/// (1, 0, 0).
template <class F>
constexpr TriangleHit<F> intersect_moller_trumbore(const Ray<F>& ray, const Triangle<F>& triangle, Same<F> t_min = F(0),
                                                   Same<F> t_max = F(infinity<F>)) {
    const Vector<F> ab = triangle.b - triangle.a, ac = triangle.c - triangle.a, offset = ray.origin - triangle.a;
    const Vector<F> normal = cross(ab, ac), moment = cross(offset, ray.direction);
    const F approach = -dot(ray.direction, normal);
    const Vector<F> scaled{dot(offset, normal), dot(ac, moment), -dot(ab, moment)};
    const F scale = detail::reciprocal_or_zero(approach, max_component(abs(scaled)));
    const Mask<F> meets = abs(scale) > F(0);
    const auto [t, w1, w2] = select(meets, scaled * scale, Vector<F>{});
    const F w0 = F(1) - w1 - w2;
    return {.found = meets && min(w0, min(w1, w2)) >= F(0) && t > t_min && t <= t_max,
            .t = t,
            .weights = {w0, w1, w2},
            .front = approach > F(0)};
}

/// The schoolbook test: meet the triangle's plane, then see on which side of each edge that point lies.
/// Its contract is that of `intersect_moller_trumbore`.
template <class F>
constexpr TriangleHit<F> intersect_plane_and_edges(const Ray<F>& ray, const Triangle<F>& triangle, Same<F> t_min = F(0),
                                                   Same<F> t_max = F(infinity<F>)) {
    const Vector<F> normal = area_normal(triangle);
    const F approach = -dot(ray.direction, normal);
    const F height = dot(ray.origin - triangle.a, normal);
    const F scale = detail::reciprocal_or_zero(approach, abs(height));
    const Mask<F> meets = abs(scale) > F(0);
    const F t = select(meets, height * scale, F(0));
    const auto [w0, w1, w2] = barycentric(triangle, at(ray, t));
    return {.found = meets && min(w0, min(w1, w2)) >= F(0) && t > t_min && t <= t_max,
            .t = t,
            .weights = {select(meets, w0, F(1)), select(meets, w1, F(0)), select(meets, w2, F(0))},
            .front = approach > F(0)};
}

/// Turns a hit from behind into a miss.
template <class F>
constexpr TriangleHit<F> cull_backfaces(TriangleHit<F> hit) {
    hit.found = hit.found && hit.front;
    return hit;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
