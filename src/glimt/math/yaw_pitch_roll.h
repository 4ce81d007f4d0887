#pragma once

#include <glimt/math/angle.h>
#include <glimt/math/convention.h>

namespace glimt {

/// Three turns in degrees, from looking forward. Yaw is about the up axis in the sense of the convention's hand: to the
/// left in a right-handed one, to the right in a left-handed one. Pitch then raises the view, and roll turns the camera
/// clockwise as seen from behind it, which lowers its right side.
template <class F>
struct YawPitchRoll {
    F yaw{}, pitch{}, roll{};
};

inline namespace GLIMT_ISA {

/// The rotation. A camera that it turns has the axes `to_basis(angles, convention) * rest_axes(convention)`.
template <std::floating_point F>
Basis<F> to_basis(YawPitchRoll<F> angles, const Convention& convention) {
    const auto [right, down, forward] = rest_axes<F>(convention);
    // A positive turn about cross(a, b) takes a towards b in either hand.
    return rotation_degrees(-down, angles.yaw) * rotation_degrees(cross(down, forward), angles.pitch) *
           rotation_degrees(cross(right, down), angles.roll);
}

/// The angles that look along `direction` without roll. Yaw is 0 straight up or down, and pitch too for a zero vector.
template <std::floating_point F>
YawPitchRoll<F> angles_towards(Vector<F> direction, const Convention& convention) {
    const Vector<F> up = cast<F>(convention.up), forward = cast<F>(convention.forward), unit = direction_of(direction);
    return {.yaw = to_degrees(arctan2(triple_product(up, forward, unit), dot(forward, unit))),
            .pitch = to_degrees(arctan2(dot(up, unit), length(cross(up, unit))))};
}

/// Undoes `to_basis`, with pitch within 90 degrees of level and the others within 180. Straight up or down, yaw and
/// roll turn about one axis (gimbal lock): then roll is 0 and yaw does it all.
template <std::floating_point F>
YawPitchRoll<F> to_yaw_pitch_roll(const Basis<F>& rotation, const Convention& convention) {
    const Basis<F> rest = rest_axes<F>(convention);
    const auto [right, down, forward] = rotation * rest;
    YawPitchRoll<F> angles = angles_towards(forward, convention);
    if (length(cross(forward, rest.y)) < 16 * roundoff<F>) {
        angles.yaw = to_degrees(arctan2(triple_product(-rest.y, rest.x, right), dot(rest.x, right)));
    } else {
        // Measured from the yaw as found, roll makes up for its error near the poles.
        const Vector<F> level_right = to_world(rotation_degrees(-rest.y, angles.yaw), rest.x);
        angles.roll = to_degrees(arctan2(0 - dot(down, level_right), dot(right, level_right)));
    }
    return angles;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
