#pragma once

// Uniform solid-angle sampling of a rectangle or a triangle, as seen from the origin.

#include <glimt/sampling/warp.h>

namespace glimt {

/// A rectangle in the plane z = 1, with its sides along x and y.
template <class F>
struct SphericalRectangle {
    Vector2<F> low, high;
    /// The signed solid angle between x = 0 and x = low.x.
    F angle_before;
    F solid_angle;
};

/// A triangle by the unit vectors to its corners.
template <class F>
struct SphericalTriangle {
    Vector<F> a, b, c;
    F solid_angle;
};

inline namespace GLIMT_ISA {

template <Real F>
SphericalRectangle<F> spherical_rectangle(Vector2<F> low, Vector2<F> high) {
    // The rectangle from (0, 0) to (x, y) subtends arg(r + ixy). Subtract two such angles by complex division.
    const auto angle_up_to = [&](F x) {
        const F r_low = sqrt(1.0f + x * x + low.y * low.y);
        const F r_high = sqrt(1.0f + x * x + high.y * high.y);
        return arctan2(x * (high.y * r_low - low.y * r_high), r_low * r_high + x * x * low.y * high.y);
    };
    const F before = angle_up_to(low.x);
    return {low, high, before, angle_up_to(high.x) - before};
}

/// Samples a point (x, y) of the rectangle by solid angle (Ureña, Fajardo and King 2013, "An Area-Preserving
/// Parametrization for Spherical Rectangles").
template <Real F>
Vector2<F> sample(const SphericalRectangle<F>& rectangle, Vector2<F> u) {
    const auto sine_of_slope = [](F y, F base_squared) { return y / sqrt(base_squared + y * y); };
    const auto slope_of_sine = [](F sine) { return sine / sqrt(max(1.0f - sine * sine, F(1e-12f))); };
    const auto& [low, high, before, solid_angle] = rectangle;

    const SinCos<F> angle = sin_cos(before + u.x * solid_angle);
    const F b0 = sine_of_slope(low.y, 1.0f), b1 = sine_of_slope(high.y, 1.0f);
    const F sine = angle.sin / sqrt(square(b1 - b0 * angle.cos) + square(b0 * angle.sin));
    const F x = clamp(slope_of_sine(sine), low.x, high.x);

    const F base_squared = 1.0f + x * x;
    const F height = mix(sine_of_slope(low.y, base_squared), sine_of_slope(high.y, base_squared), u.y);
    return {x, clamp(slope_of_sine(height) * sqrt(base_squared), low.y, high.y)};
}

/// Projects a triangle onto the unit sphere. The solid angle is by Van Oosterom and Strackee 1983.
template <Real F>
SphericalTriangle<F> spherical_triangle(Vector<F> to_a, Vector<F> to_b, Vector<F> to_c) {
    const Vector<F> a = normalize(to_a), b = normalize(to_b), c = normalize(to_c);
    const F volume = abs(dot(a, cross(b - a, c - a)));
    return {a, b, c, 2.0f * arctan2(volume, 1.0f + dot(a, b) + dot(a + b, c))};
}

/// Samples a direction in the triangle (Arvo 1995): u.x picks a point on the arc from a to c, and u.y one between b and
/// that point. The first comes from solving the solid-angle formula for the tangent of half its arc.
template <Real F>
Vector<F> sample(const SphericalTriangle<F>& triangle, Vector2<F> u) {
    const auto away_from = [](Vector<F> from, Vector<F> to) {
        return normalize((to - from) - from * dot(to - from, from));
    };
    const auto& [a, b, c, solid_angle] = triangle;

    const Vector<F> along = away_from(a, c);
    const SinCos<F> half = sin_cos(0.5f * u.x * solid_angle);
    const F rise = 0.5f * length_squared(a + b) * half.sin;
    const F run = abs(dot(cross(a, b - a), along)) * half.cos - dot(b - a, along) * half.sin;
    const Vector<F> cut = normalize(a * (run * run - rise * rise) + along * (2.0f * rise * run), a);

    const F drop = 0.5f * u.y * length_squared(cut - b);
    return b * (1.0f - drop) + away_from(b, cut) * safe_sqrt(drop * (2.0f - drop));
}

}  // namespace GLIMT_ISA
}  // namespace glimt
