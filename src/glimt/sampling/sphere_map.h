#pragma once

// Two maps between directions and the unit square, whose y runs down an image.

#include <glimt/sampling/warp.h>

namespace glimt::inline GLIMT_ISA {

/// The equirectangular map: -z in the middle, +y at the top, and +x in the right half.
template <Real F>
Vector<F> latitude_longitude_direction(Vector2<F> point) {
    const SinCos<F> polar = sin_cos_turns(0.5f * point.y);
    const Vector2<F> around = on_circle(polar.sin, point.x - 0.5f);
    return {around.y, polar.cos, -around.x};
}

template <Real F>
Vector2<F> latitude_longitude_point(Vector<F> w) {
    return {0.5f + arctan2(w.x, -w.z) * (0.5f / pi<F>), arctan2(sqrt(w.x * w.x + w.z * w.z), w.y) * (1.0f / pi<F>)};
}

/// The map's Jacobian at `w`: solid angle per unit area of the square.
template <Real F>
F latitude_longitude_stretch(Vector<F> w) {
    return 2 * pi<F> * pi<F> * sqrt(w.x * w.x + w.z * w.z);
}

/// The octahedral map of Clarberg 2008, "Fast Equal-Area Mapping of the (Hemi)Sphere using SIMD": +z in the middle.
template <Real F>
Vector<F> equal_area_direction(Vector2<F> point) {
    const F s = 2.0f * point.x - 1.0f, t = 2.0f * point.y - 1.0f;
    const F from_equator = 1.0f - abs(s) - abs(t);
    const F radius = 1.0f - abs(from_equator);
    const F eighths = select(radius > 0.0f, (abs(t) - abs(s)) / radius, F(0)) + 1.0f;
    const Vector2<F> around = on_circle(radius * sqrt(2.0f - radius * radius), eighths * 0.125f);
    return {copysign(around.x, s), copysign(around.y, t), copysign(1.0f - radius * radius, from_equator)};
}

template <Real F>
Vector2<F> equal_area_point(Vector<F> w) {
    const F radius = sqrt((w.x * w.x + w.y * w.y) / (1.0f + abs(w.z)));
    const F t = radius * arctan2(abs(w.y), abs(w.x)) * (2.0f / pi<F>);
    const F s = radius - t;
    const Mask<F> below = w.z < 0.0f;
    return {0.5f + 0.5f * copysign(select(below, 1.0f - t, s), w.x),
            0.5f + 0.5f * copysign(select(below, 1.0f - s, t), w.y)};
}

}  // namespace glimt::inline GLIMT_ISA
