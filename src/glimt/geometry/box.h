#pragma once

#include <glimt/geometry/ray.h>

namespace glimt {

/// Axis-aligned and closed: its faces belong to it. The default is empty.
template <class F>
struct Box {
    Point<F> min{F(infinity<F>), F(infinity<F>), F(infinity<F>)};
    Point<F> max{F(-infinity<F>), F(-infinity<F>), F(-infinity<F>)};
};

inline namespace GLIMT_ISA {

template <class F>
constexpr Mask<F> is_empty(const Box<F>& box) {
    return !(box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z);
}

/// The smallest box that holds both. NaN coordinates of the second are ignored.
template <class F>
constexpr Box<F> merge(const Box<F>& box, Point<F> p) {
    return {min(p, box.min), max(p, box.max)};
}
template <class F>
constexpr Box<F> merge(const Box<F>& box, const Box<F>& other) {
    return {min(other.min, box.min), max(other.max, box.max)};
}

/// The origin for an empty box.
template <class F>
constexpr Point<F> center(const Box<F>& box) {
    const Vector<F> middle = as<Vector>(box.min) * F(0.5) + as<Vector>(box.max) * F(0.5);
    return select(is_empty(box), Point<F>{}, as<Point>(middle));
}
/// Zero for an empty box.
template <class F>
constexpr Vector<F> diagonal(const Box<F>& box) {
    return select(is_empty(box), Vector<F>{}, box.max - box.min);
}
template <class F>
constexpr F surface_area(const Box<F>& box) {
    const Vector<F> d = diagonal(box);
    return F(2) * (d.x * d.y + d.y * d.z + d.z * d.x);
}

/// The bounds of a transformed finite box (Arvo 1990, "Transforming Axis-Aligned Bounding Boxes"). It sums in the order
/// that points do, so it holds every transformed point of the box in spite of rounding.
template <std::floating_point F>
constexpr Box<F> to_world(const Frame<F>& frame, const Box<F>& box) {
    if (is_empty(box)) return {};
    const auto& [x, y, z] = frame.axes;
    const Basis<F> low{x * box.min.x, y * box.min.y, z * box.min.z};
    const Basis<F> high{x * box.max.x, y * box.max.y, z * box.max.z};
    return {frame.origin + (min(low.x, high.x) + min(low.y, high.y) + min(low.z, high.z)),
            frame.origin + (max(low.x, high.x) + max(low.y, high.y) + max(low.z, high.z))};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
