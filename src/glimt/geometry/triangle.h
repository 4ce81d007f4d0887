#pragma once

#include <glimt/geometry/ray.h>

namespace glimt {

/// Its front is the side of (b - a) x (c - a).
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

/// Points out of the front, and is twice as long as the area.
template <class F>
constexpr Vector<F> area_normal(const Triangle<F>& triangle) {
    return cross(triangle.b - triangle.a, triangle.c - triangle.a);
}
template <class F>
F area(const Triangle<F>& triangle) {
    return F(0.5) * length(area_normal(triangle));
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
    // The ray is as good as parallel if a quotient would overflow.
    const F largest_quotient = std::numeric_limits<Scalar<F>>::max() / 4;
    const Mask<F> meets = abs(approach) * largest_quotient > max(max_component(abs(scaled)), F(1));
    const auto [t, w1, w2] = select(meets, scaled * (F(1) / select(meets, approach, F(1))), Vector<F>{});
    const F w0 = F(1) - w1 - w2;
    return {.found = meets && min(w0, min(w1, w2)) >= F(0) && t > t_min && t <= t_max,
            .t = t,
            .weights = {w0, w1, w2},
            .front = approach > F(0)};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
