#pragma once

#include <glimt/geometry/box.h>
#include <glimt/geometry/plane.h>
#include <glimt/geometry/sphere.h>
#include <glimt/geometry/triangle.h>

namespace glimt {

/// A line that is unbounded both ways. Without a direction it is one point.
template <class F>
struct StraightLine {
    Point<F> origin{};
    Vector<F> direction{};
};

/// A line segment. Its ends may coincide.
template <class F>
struct LineSegment {
    Point<F> a{}, b{};
};

inline namespace GLIMT_ISA {

template <class F>
constexpr Point<F> closest_point(const StraightLine<F>& line, Point<F> p) {
    return line.origin + projection(p - line.origin, line.direction);
}

template <std::floating_point F>
constexpr Point<F> closest_point(const LineSegment<F>& segment, Point<F> p) {
    const Vector<F> span = segment.b - segment.a;
    const F along = dot(p - segment.a, span), whole = length_squared(span);
    if (along <= 0) return segment.a;
    return along >= whole ? segment.b : segment.a + span * (along / whole);
}

template <class F>
constexpr Point<F> closest_point(const Plane<F>& plane, Point<F> p) {
    return p - as<Vector>(plane.normal) * signed_distance(plane, p);
}

/// A triangle without area counts as its edges.
template <std::floating_point F>
constexpr Point<F> closest_point(const Triangle<F>& triangle, Point<F> p) {
    const auto& [a, b, c] = triangle;
    // A sliver's weights are mostly rounding error, so they are kept within it and the edges are always tried too.
    const Barycentric<F> weights = barycentric(triangle, p);
    const F w1 = clamp(weights.w1, 0, 1), w2 = clamp(weights.w2, 0, 1 - w1);
    Point<F> closest = a + ((b - a) * w1 + (c - a) * w2);
    for (const LineSegment<F>& edge : {LineSegment<F>{a, b}, LineSegment<F>{b, c}, LineSegment<F>{c, a}}) {
        const Point<F> on_edge = closest_point(edge, p);
        // The difference of the squared distances, factored so that it does not drown in them when `p` is far away.
        if (dot(on_edge - closest, (p - on_edge) + (p - closest)) > 0) closest = on_edge;
    }
    return closest;
}

/// Boxes and spheres are solid: a point inside is its own closest. An empty box gives `p` too.
template <class F>
constexpr Point<F> closest_point(const Box<F>& box, Point<F> p) {
    return select(is_empty(box), p, min(max(p, box.min), box.max));
}
template <std::floating_point F>
Point<F> closest_point(const Sphere<F>& sphere, Point<F> p) {
    return contains(sphere, p) ? p : sphere.center + direction_of(p - sphere.center) * sphere.radius;
}

template <class F>
F distance(Point<F> a, Point<F> b) {
    return length(a - b);
}
/// The distance to any shape that has a `closest_point`.
template <class Figure, class F>
    requires requires(Figure figure, Point<F> p) { closest_point(figure, p); }
F distance(const Figure& figure, Point<F> p) {
    return distance(closest_point(figure, p), p);
}
/// An empty box is infinitely far away.
template <class F>
F distance(const Box<F>& box, Point<F> p) {
    return select(is_empty(box), F(infinity<F>), distance(closest_point(box, p), p));
}

}  // namespace GLIMT_ISA
}  // namespace glimt
