#pragma once

// Shapes are solid, and those that only touch overlap. An empty box overlaps nothing.

#include <glimt/geometry/distance.h>

#include <array>
#include <cstddef>

namespace glimt {

/// A finite box, which may be flat, in the coordinates of an invertible frame, which may scale, mirror and shear.
template <class F>
struct OrientedBox {
    Frame<F> frame{};
    Box<F> box{};
};

inline namespace GLIMT_ISA {

template <class F>
constexpr Mask<F> overlaps(const Box<F>& a, const Box<F>& b) {
    return !is_empty(Box<F>{max(a.min, b.min), min(a.max, b.max)});
}
template <class F>
constexpr Mask<F> overlaps(const Sphere<F>& a, const Sphere<F>& b) {
    return contains(Sphere<F>{a.center, a.radius + b.radius}, b.center);
}
template <class F>
constexpr Mask<F> overlaps(const Sphere<F>& sphere, const Box<F>& box) {
    return !is_empty(box) && contains(sphere, closest_point(box, sphere.center));
}

/// By separating axes (Gottschalk, Lin and Manocha 1996, "OBBTree"). The 15 are the cross products of all pairs among
/// the six edge directions. Parallel edges give zero, which separates nothing, or noise, which is as fair an axis as
/// any because the boxes are projected onto it directly. A gap within rounding error counts as touching.
template <std::floating_point F>
bool overlaps(const OrientedBox<F>& a, const OrientedBox<F>& b) {
    if (is_empty(a.box) || is_empty(b.box)) return false;
    const Point<F> a_center = to_world(a.frame, center(a.box)), b_center = to_world(b.frame, center(b.box));
    const Basis<F> a_half = a.frame.axes * scaling(diagonal(a.box) / 2),
                   b_half = b.frame.axes * scaling(diagonal(b.box) / 2);
    const std::array half_edges{a_half.x, a_half.y, a_half.z, b_half.x, b_half.y, b_half.z};
    Vector<F> magnitude = abs(a_center) + abs(b_center);
    for (const Vector<F>& edge : half_edges) magnitude = magnitude + abs(edge);
    const auto separates = [&](Vector<F> axis) {
        F reach = 8 * roundoff<F> * dot(abs(axis), magnitude);
        for (const Vector<F>& edge : half_edges) reach += abs(dot(axis, edge));
        return abs(dot(axis, b_center - a_center)) > reach;
    };

    std::array edges{a.frame.axes.x, a.frame.axes.y, a.frame.axes.z, b.frame.axes.x, b.frame.axes.y, b.frame.axes.z};
    for (Vector<F>& edge : edges) edge = direction_of(edge);
    for (size_t i = 0; i < edges.size(); ++i)
        for (size_t j = 0; j < i; ++j)
            if (separates(cross(edges[i], edges[j]))) return false;
    return true;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
