#pragma once

#include <glimt/math/angle.h>
#include <glimt/math/frame.h>

namespace glimt {

/// A rotation, stored as glTF stores it: the axis times the sine of half the angle, then the cosine.
template <class F>
struct Quaternion {
    F x{}, y{}, z{}, w{1};
};

template <class F>
struct AxisAngle {
    Vector<F> axis{0, 0, 1};
    F degrees{};
};

inline namespace GLIMT_ISA {

/// The negated quaternion, which is the same rotation.
template <class F>
constexpr Quaternion<F> operator-(Quaternion<F> q) {
    return {-q.x, -q.y, -q.z, -q.w};
}
template <class F>
constexpr Quaternion<F> operator+(Quaternion<F> a, Quaternion<F> b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
template <class F>
constexpr Quaternion<F> operator*(Quaternion<F> q, Same<F> s) {
    return {q.x * s, q.y * s, q.z * s, q.w * s};
}
template <class F>
constexpr Vector<F> vector_part(Quaternion<F> q) {
    return {q.x, q.y, q.z};
}
/// Composes two rotations: first `b`, then `a`.
template <class F>
constexpr Quaternion<F> operator*(Quaternion<F> a, Quaternion<F> b) {
    const Vector<F> u = vector_part(a), v = vector_part(b);
    const auto [x, y, z] = v * a.w + u * b.w + cross(u, v);
    return {x, y, z, a.w * b.w - dot(u, v)};
}
/// The inverse rotation.
template <class F>
constexpr Quaternion<F> conjugate(Quaternion<F> q) {
    return {-q.x, -q.y, -q.z, q.w};
}
template <class F>
constexpr F dot(Quaternion<F> a, Quaternion<F> b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/// `q` at unit length, or no rotation if its squared length is too small for a normal number.
template <std::floating_point F>
Quaternion<F> normalize(Quaternion<F> q) {
    const F squared = dot(q, q);
    return squared >= std::numeric_limits<F>::min() ? q * (1 / sqrt(squared)) : Quaternion<F>{};
}

/// Rotates a vector by a unit quaternion.
template <class F>
constexpr Vector<F> rotate(Quaternion<F> q, Vector<F> v) {
    const Vector<F> swing = cross(vector_part(q), v) * F(2);
    return v + swing * q.w + cross(vector_part(q), swing);
}

/// The axis may have any length. A zero axis gives no rotation.
template <std::floating_point F>
Quaternion<F> to_quaternion(AxisAngle<F> turn) {
    if (turn.axis == Vector<F>{}) return {};
    const SinCos<F> half = sin_cos_degrees(turn.degrees / 2);
    const auto [x, y, z] = direction_of(turn.axis) * half.sin;
    return {x, y, z, half.cos};
}
/// A unit axis and 0 to 180 degrees. No rotation is 0 degrees about z.
template <std::floating_point F>
AxisAngle<F> to_axis_angle(Quaternion<F> q) {
    const Vector<F> v = vector_part(q.w < 0 ? -q : q);
    return {direction_of(v, {0, 0, 1}), 2 * to_degrees(arctan2(length(v), abs(q.w)))};
}

/// The rotation matrix of a quaternion of any length; the identity if it is zero.
template <std::floating_point F>
constexpr Basis<F> to_basis(Quaternion<F> q) {
    const F size = max(max(abs(q.x), abs(q.y)), max(abs(q.z), abs(q.w)));
    if (size == 0) return {};
    const F x = q.x / size, y = q.y / size, z = q.z / size, w = q.w / size;
    const F s = 2 / (x * x + y * y + z * z + w * w);
    return {{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
            {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
            {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}};
}

/// The unit quaternion, with w >= 0, of orthonormal axes that do not mirror. Each candidate is the answer times one of
/// its components; the largest is the best conditioned (Shepperd 1978, "Quaternion from Rotation Matrix").
template <std::floating_point F>
Quaternion<F> to_quaternion(const Basis<F>& axes) {
    const auto& [x, y, z] = axes;
    const Quaternion<F> times_x{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y};
    const Quaternion<F> times_y{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z};
    const Quaternion<F> times_z{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x};
    Quaternion<F> best{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    for (const Quaternion<F>& candidate : {times_x, times_y, times_z})
        if (dot(candidate, candidate) > dot(best, best)) best = candidate;
    return normalize(best.w < 0 ? -best : best);
}

/// The angle of the turn from one rotation to the other, in 0 to pi. It is 0 between q and -q.
template <std::floating_point F>
F angle_between(Quaternion<F> a, Quaternion<F> b) {
    const Quaternion<F> turn = conjugate(a) * b;
    return 2 * arctan2(length(vector_part(turn)), abs(turn.w));
}

/// Spherical linear interpolation from unit `a` at t = 0 to unit `b` at t = 1, along the shortest path.
template <std::floating_point F>
Quaternion<F> slerp(Quaternion<F> a, Quaternion<F> b, Same<F> t) {
    const AxisAngle<F> whole = to_axis_angle(conjugate(a) * b);
    return a * to_quaternion(AxisAngle<F>{whole.axis, whole.degrees * t});
}
/// Normalised linear interpolation: the path of `slerp` for less work, but fastest in the middle.
template <std::floating_point F>
Quaternion<F> nlerp(Quaternion<F> a, Quaternion<F> b, Same<F> t) {
    return normalize(a * (1 - t) + (dot(a, b) < 0 ? -b : b) * t);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
