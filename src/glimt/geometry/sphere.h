#pragma once

#include <glimt/geometry/ray.h>

#include <optional>

namespace glimt {

template <class F>
struct Sphere {
    Point<F> center{};
    F radius{1};
};

inline namespace GLIMT_ISA {

/// The surface counts as inside.
template <class F>
constexpr Mask<F> contains(const Sphere<F>& sphere, Point<F> p) {
    return length_squared(p - sphere.center) <= square(sphere.radius);
}
/// The signed distance from the surface; negative inside.
template <class F>
F signed_distance(const Sphere<F>& sphere, Point<F> p) {
    return length(p - sphere.center) - sphere.radius;
}

/// Where the ray's whole line enters and leaves, behind its origin too. A zero direction misses.
/// Stable far from the origin (Haines et al. 2019, "Precision Improvements for Ray/Sphere Intersection"): the
/// discriminant comes from the ray's closest approach, and neither root from a difference of like numbers.
template <std::floating_point F>
std::optional<Passage<F>> line_passage(const Ray<F>& ray, const Sphere<F>& sphere) {
    const Vector<F> offset = ray.origin - sphere.center;
    const F speed_squared = length_squared(ray.direction);
    if (speed_squared == 0) return std::nullopt;
    const F t_closest = -dot(offset, ray.direction) / speed_squared;
    const F half_chord_squared = square(sphere.radius) - length_squared(offset + ray.direction * t_closest);
    if (!(half_chord_squared >= 0)) return std::nullopt;
    const F large = t_closest + copysign(sqrt(half_chord_squared / speed_squared), t_closest);
    const F small = large == 0 ? 0 : (length_squared(offset) - square(sphere.radius)) / speed_squared / large;
    return Passage<F>{min(small, large), max(small, large)};
}

/// The nearest t in (t_min, t_max] on the surface, so a ray from inside hits the far side.
template <std::floating_point F>
std::optional<F> intersect(const Ray<F>& ray, const Sphere<F>& sphere, Same<F> t_min = 0, Same<F> t_max = infinity<F>) {
    const std::optional<Passage<F>> passage = line_passage(ray, sphere);
    if (!passage) return std::nullopt;
    for (const F t : {passage->entry, passage->exit})
        if (t > t_min && t <= t_max) return t;
    return std::nullopt;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
