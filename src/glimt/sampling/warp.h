#pragma once

// Maps from uniform points of the unit square to other densities.

#include <glimt/math/elementary.h>
#include <glimt/math/vector.h>

namespace glimt {

/// The outcome of a binary choice, and the random number that made it, remapped to be uniform in [0, 1) again.
template <class F>
struct Choice {
    Mask<F> yes;
    F rest;
};

inline constexpr float below_one = 0x1.fffffep-1f;

inline namespace GLIMT_ISA {

/// Chooses yes with probability `chance`. Reusing the remapped number keeps each outcome's samples stratified.
template <Real F>
Choice<F> choose(F u, Same<F> chance) {
    const Mask<F> below = u < chance;
    return {below, min(select(below, u, u - chance) / select(below, chance, 1.0f - chance), F(below_one))};
}

template <Real F>
Vector2<F> on_circle(F radius, F turns) {
    const SinCos<F> angle = sin_cos_turns(turns);
    return {radius * angle.cos, radius * angle.sin};
}

template <Real F>
Vector2<F> sample_disk(Vector2<F> u) {
    return on_circle(sqrt(u.x), u.y);
}

/// Cosine-weighted hemisphere sampling about +z, with pdf z / pi.
template <Real F>
Vector<F> sample_cosine(Vector2<F> u) {
    const Vector2<F> disk = sample_disk(u);
    return {disk.x, disk.y, sqrt(1.0f - u.x)};
}

template <Real F>
F cosine_pdf(F cosine) {
    return abs(cosine) * (1.0f / pi<F>);
}

/// Uniform in a cone about +z. `depth` is 1 - cos(half angle), which stays precise for a thin cone.
template <Real F>
Vector<F> sample_cone(Vector2<F> u, Same<F> depth) {
    const F drop = u.x * depth;
    const Vector2<F> disk = on_circle(safe_sqrt(drop * (2.0f - drop)), u.y);
    return {disk.x, disk.y, 1.0f - drop};
}

template <Real F>
F cone_pdf(F depth) {
    return 1.0f / (2 * pi<F> * depth);
}

/// Uniform in the triangle (0, 0), (1, 0), (0, 1), with little distortion (Heitz 2019).
template <Real F>
Vector2<F> sample_triangle(Vector2<F> u) {
    const F shift = 0.5f * min(u.x, u.y);
    return {u.x - shift, u.y - shift};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
