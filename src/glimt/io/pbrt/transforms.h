#pragma once

#include <glimt/io/pbrt/statement.h>
#include <glimt/math/frame.h>

namespace glimt::pbrt {

/// Whether the statement gives a matrix with a perspective part, which `apply_transform` leaves out.
[[nodiscard]] bool is_projective(const Statement& statement);

/// What `Identity`, `Translate`, `Scale`, `Rotate`, `LookAt`, `Transform` or `ConcatTransform` makes of `current`.
[[nodiscard]] Frame<double> apply_transform(const Frame<double>& current, const Statement& statement);

/// Whether the transform has no inverse within `magnitude_limit`. Throws `Error` at `at` if it exceeds that itself.
[[nodiscard]] bool flattens(const Frame<double>& transform, const Location& at);

/// The inverse. Throws `Error` at `at` unless it exists, and both stay within `magnitude_limit`.
Frame<double> checked_inverse(const Frame<double>& transform, const Location& at);

/// Orthonormalises invertible axes, keeping their handedness, their z and their y-z plane.
[[nodiscard]] Basis<double> orthonormal(const Basis<double>& axes);

/// Whether the axes are a similarity transform, to the few digits that files are written with.
[[nodiscard]] bool keeps_angles(const Basis<double>& axes);

}  // namespace glimt::pbrt
