#pragma once

#include <glimt/math/elementary.h>
#include <glimt/math/vector.h>

#include <cstdint>
#include <optional>

namespace glimt {

/// Three axes: the columns of a 3x3 matrix.
template <class F>
struct Basis {
    Vector<F> x{F(1), F(0), F(0)}, y{F(0), F(1), F(0)}, z{F(0), F(0), F(1)};
};

/// An origin and three axes: an affine map from local to world coordinates.
template <class F>
struct Frame {
    Point<F> origin{};
    Basis<F> axes{};
};

/// The handedness of a coordinate system.
enum class Hand : uint8_t { Right, Left };

/// The result of `look_at`.
template <class F>
struct Aim {
    /// Orthonormal, with OpenCV's axes: x to the image's right, y to its bottom, z forward.
    Frame<F> pose{};
    /// Whether the arguments were degenerate, so that a fallback chose the pose.
    bool used_fallback = false;
};

inline namespace GLIMT_ISA {

template <class To, class F>
constexpr Basis<To> cast(const Basis<F>& axes) {
    return {cast<To>(axes.x), cast<To>(axes.y), cast<To>(axes.z)};
}
template <class To, class F>
constexpr Frame<To> cast(const Frame<F>& frame) {
    return {cast<To>(frame.origin), cast<To>(frame.axes)};
}

template <class F>
constexpr Vector<F> to_world(const Basis<F>& axes, Vector<F> v) {
    return axes.x * v.x + axes.y * v.y + axes.z * v.z;
}
template <class F>
constexpr Point<F> to_world(const Frame<F>& frame, Point<F> p) {
    return frame.origin + to_world(frame.axes, as<Vector>(p));
}
/// Undoes `to_world`, for orthonormal axes.
template <class F>
constexpr Vector<F> to_local(const Basis<F>& axes, Vector<F> v) {
    return {dot(v, axes.x), dot(v, axes.y), dot(v, axes.z)};
}
template <class F>
constexpr Point<F> to_local(const Frame<F>& frame, Point<F> p) {
    return as<Point>(to_local(frame.axes, p - frame.origin));
}

/// The determinant, which is negative for axes that mirror.
template <class F>
constexpr F determinant(const Basis<F>& axes) {
    return triple_product(axes.x, axes.y, axes.z);
}
/// Whether the axes swap handedness, and so a triangle's winding.
template <class F>
constexpr Mask<F> mirrors(const Basis<F>& axes) {
    return determinant(axes) < F(0);
}

/// `n` under the inverse transpose of any invertible axes, at some positive length.
template <class F>
Normal<F> to_world(const Basis<F>& axes, Normal<F> n) {
    const Basis<F> cofactors{cross(axes.y, axes.z), cross(axes.z, axes.x), cross(axes.x, axes.y)};
    return as<Normal>(to_world(cofactors, as<Vector>(n)) * copysign(F(1), dot(axes.x, cofactors.x)));
}

/// Right-handed orthonormal axes whose z is the given unit vector (Duff et al. 2017, "Building an Orthonormal Basis,
/// Revisited").
template <class F>
Basis<F> basis_around(Vector<F> z) {
    const F sign = copysign(F(1), z.z);
    const F a = F(-1) / (sign + z.z);
    const F b = z.x * z.y * a;
    return {{F(1) + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
}

/// Gram-Schmidt orthonormalisation, which keeps the direction of x, the plane of x and y, and the handedness. An axis
/// that is zero or parallel to an earlier one is derived from the others.
template <std::floating_point F>
Basis<F> orthonormalize(const Basis<F>& axes) {
    const Vector<F> given_y = direction_of(axes.y), given_z = direction_of(axes.z);
    const Vector<F> spare_x = basis_around(direction_of(given_y + given_z, {0, 0, 1})).x;
    const Vector<F> x = direction_of(axes.x, direction_of(cross(given_y, given_z), spare_x));
    const auto across_x = [&](Vector<F> v, Vector<F> fallback) {
        const Vector<F> side = cross(x, v);
        return length(side) > 16 * roundoff<F> ? direction_of(cross(side, x)) : fallback;
    };
    const Vector<F> y = across_x(given_y, across_x(cross(given_z, x), basis_around(x).x));
    return {x, y, triple_product(x, y, given_z) < 0 ? cross(y, x) : cross(x, y)};
}

/// Composes two transforms: first `child`, then `parent`.
template <class F>
constexpr Basis<F> operator*(const Basis<F>& parent, const Basis<F>& child) {
    return {to_world(parent, child.x), to_world(parent, child.y), to_world(parent, child.z)};
}
template <class F>
constexpr Frame<F> operator*(const Frame<F>& parent, const Frame<F>& child) {
    return {to_world(parent, child.origin), parent.axes * child.axes};
}

/// Interpolates frames linearly, so that each transformed point moves in a straight line. Exact for equal frames.
template <class F, Real Share>
constexpr Frame<F> mix(const Frame<F>& a, const Frame<F>& b, Share share) {
    const auto between = [share](auto from, auto to) { return from + (to - from) * F(share); };
    return {between(a.origin, b.origin),
            {between(a.axes.x, b.axes.x), between(a.axes.y, b.axes.y), between(a.axes.z, b.axes.z)}};
}

template <std::floating_point F>
constexpr bool operator==(const Frame<F>& a, const Frame<F>& b) {
    return a.origin == b.origin && a.axes.x == b.axes.x && a.axes.y == b.axes.y && a.axes.z == b.axes.z;
}

template <class F>
constexpr Basis<F> transpose(const Basis<F>& axes) {
    const auto& [x, y, z] = axes;
    return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}};
}

namespace detail {

/// The sum of the magnitudes of the determinant's six terms, which bounds its rounding error.
template <class F>
constexpr F determinant_magnitude(const Basis<F>& axes) {
    const Vector<F> y = abs(axes.y), z = abs(axes.z);
    return dot(abs(axes.x), Vector<F>{y.y * z.z + y.z * z.y, y.z * z.x + y.x * z.z, y.x * z.y + y.y * z.x});
}

}  // namespace detail

/// The inverse. Empty if it would not be finite, or if the determinant is within its own rounding error, a test that no
/// scaling of rows or columns affects.
template <std::floating_point F>
constexpr std::optional<Basis<F>> inverse(const Basis<F>& axes) {
    // Axes of about unit size keep the determinant from overflowing or underflowing.
    const Vector<F> size{max_component(abs(axes.x)), max_component(abs(axes.y)), max_component(abs(axes.z))};
    if (!(size.x > 0 && size.y > 0 && size.z > 0)) return std::nullopt;
    const Basis<F> unit{axes.x / size.x, axes.y / size.y, axes.z / size.z};
    const F volume = determinant(unit);
    if (!(abs(volume) > 16 * roundoff<F> * detail::determinant_magnitude(unit))) return std::nullopt;
    const Basis<F> rows{cross(unit.y, unit.z) / volume / size.x, cross(unit.z, unit.x) / volume / size.y,
                        cross(unit.x, unit.y) / volume / size.z};
    if (!is_finite(rows.x) || !is_finite(rows.y) || !is_finite(rows.z)) return std::nullopt;
    return transpose(rows);
}
template <std::floating_point F>
constexpr std::optional<Frame<F>> inverse(const Frame<F>& frame) {
    const std::optional<Basis<F>> axes = inverse(frame.axes);
    if (!axes) return std::nullopt;
    const Point<F> origin = Point<F>{} - to_world(*axes, as<Vector>(frame.origin));
    if (!is_finite(origin)) return std::nullopt;
    return Frame<F>{origin, *axes};
}

template <class F>
constexpr Basis<F> scaling(Vector<F> factors) {
    return {{factors.x, F(0), F(0)}, {F(0), factors.y, F(0)}, {F(0), F(0), factors.z}};
}

/// A rotation about an axis of any length, by Rodrigues' formula: about z it takes x towards y. Quarter turns about a
/// coordinate axis are exact. A zero axis gives the identity.
template <std::floating_point F>
Basis<F> rotation_degrees(Vector<F> axis, Same<F> degrees) {
    const Vector<F> unit = direction_of(axis);
    if (unit == Vector<F>{}) return {};
    const SinCos<F> angle = sin_cos_degrees(degrees);
    const auto turn = [&](Vector<F> v) {
        const Vector<F> fixed = unit * dot(unit, v);
        return fixed + (v - fixed) * angle.cos + cross(unit, v) * angle.sin;
    };
    return {turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1})};
}

/// The camera at `eye` that sees `target` in the middle and `up` upright, unmirrored in a world of the given hand.
/// If `up` is zero or within 1e-6 radians of the line of sight, `spare_up` stands in, or failing that some direction
/// across the view. If `target` is `eye`, the camera looks somewhere level. Both set `used_fallback`.
template <std::floating_point F>
Aim<F> look_at(Point<F> eye, Point<F> target, Vector<F> up, Hand hand = Hand::Right, Vector<F> spare_up = {}) {
    const Vector<F> forward = direction_of(target - eye, basis_around(direction_of(up, {0, 1, 0})).y);
    const auto side_of = [&](Vector<F> v) { return cross(forward, direction_of(v)); };
    const auto usable = [&](Vector<F> v) { return length(side_of(v)) > F(1e-6); };
    const Vector<F> spare = usable(spare_up) ? spare_up : basis_around(forward).y;
    const Vector<F> down = direction_of(cross(forward, side_of(usable(up) ? up : spare)));
    const Vector<F> right = hand == Hand::Right ? cross(down, forward) : cross(forward, down);
    return {.pose = {eye, {right, down, forward}}, .used_fallback = !usable(up) || eye == target};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
