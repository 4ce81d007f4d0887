#pragma once

#include <glimt/geometry/ray.h>

#include <optional>

namespace glimt {

/// The points p with dot(normal, p) = offset, for a unit normal. The default is z = 0, facing +z.
template <class F>
struct Plane {
    Normal<F> normal{F(0), F(0), F(1)};
    F offset{};
};

inline namespace GLIMT_ISA {

/// The normal may have any length. Empty if it is zero.
template <std::floating_point F>
std::optional<Plane<F>> plane_through(Point<F> p, Normal<F> normal) {
    const Normal<F> unit = direction_of(normal);
    if (unit == Normal<F>{}) return std::nullopt;
    return Plane<F>{unit, dot(unit, as<Vector>(p))};
}
/// It faces the side of (b - a) x (c - a). Empty if that is zero.
template <std::floating_point F>
std::optional<Plane<F>> plane_through(Point<F> a, Point<F> b, Point<F> c) {
    return plane_through(a, as<Normal>(cross(b - a, c - a)));
}

/// Positive on the side that the plane faces.
template <class F>
constexpr F signed_distance(const Plane<F>& plane, Point<F> p) {
    return dot(plane.normal, as<Vector>(p)) - plane.offset;
}

/// The t in (t_min, t_max] on the plane, from either side. A parallel ray misses, even one within the plane.
template <std::floating_point F>
constexpr std::optional<F> intersect(const Ray<F>& ray, const Plane<F>& plane, Same<F> t_min = 0,
                                     Same<F> t_max = infinity<F>) {
    const F approach = -dot(plane.normal, ray.direction);
    if (approach == 0) return std::nullopt;
    const F t = signed_distance(plane, ray.origin) / approach;
    return t > t_min && t <= t_max && t < infinity<F> ? std::optional(t) : std::nullopt;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
