#pragma once

#include <glimt/geometry/ray.h>

#include <optional>

namespace glimt {

/// An axis-aligned bounding box (AABB), which includes its faces. The default is empty.
template <class F>
struct Box {
    Point<F> min{F(infinity<F>), F(infinity<F>), F(infinity<F>)};
    Point<F> max{F(-infinity<F>), F(-infinity<F>), F(-infinity<F>)};
};

inline namespace GLIMT_ISA {

template <class To, class F>
constexpr Box<To> cast(const Box<F>& box) {
    return {cast<To>(box.min), cast<To>(box.max)};
}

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

/// The box's centre; the origin for an empty box.
template <class F>
constexpr Point<F> center(const Box<F>& box) {
    const auto half = [&](Point<F> corner) { return select(is_empty(box), Vector<F>{}, as<Vector>(corner)) * F(0.5); };
    return as<Point>(half(box.min) + half(box.max));
}
/// The box's size along each axis; zero for an empty box.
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

template <class F>
constexpr Mask<F> contains(const Box<F>& box, Point<F> p) {
    return box.min.x <= p.x && p.x <= box.max.x && box.min.y <= p.y && p.y <= box.max.y && box.min.z <= p.z &&
           p.z <= box.max.z;
}

/// The part of (t_min, t_max] within the box, by slabs: a ray from inside enters at `t_min`. A ray that runs along a
/// face is inside. One that starts on a face and leaves misses, and so does one without a direction.
template <std::floating_point F>
constexpr std::optional<Passage<F>> intersect(const Ray<F>& ray, const Box<F>& box, Same<F> t_min = 0,
                                              Same<F> t_max = infinity<F>) {
    if (is_empty(box) || ray.direction == Vector<F>{}) return std::nullopt;
    Passage<F> inside{t_min, t_max};
    for (int axis = 0; axis < 3; ++axis) {
        const F low = component(box.min - ray.origin, axis), high = component(box.max - ray.origin, axis);
        const F speed = component(ray.direction, axis);
        if (speed != 0) {
            inside.entry = max(min(low / speed, high / speed), inside.entry);
            inside.exit = min(max(low / speed, high / speed), inside.exit);
        } else if (low > 0 || high < 0) {
            return std::nullopt;
        }
    }
    return inside.entry <= inside.exit && inside.exit > t_min ? std::optional(inside) : std::nullopt;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
