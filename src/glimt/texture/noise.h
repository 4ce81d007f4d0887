#pragma once

// Perlin noise and the patterns built on it, with pbrt-v4's constants so that its scenes look the same.

#include <glimt/scene/texture.h>

namespace glimt {

/// Gradient noise, from about -1 to 1, and 0 at integer points (Perlin 2002, "Improving Noise").
[[nodiscard]] double perlin_noise(Point<double> p);

/// Evaluates a noise texture at a point in texture space.
[[nodiscard]] Rgb<float> noise_color(const NoiseTexture& noise, Point<double> p);

[[nodiscard]] bool is_in_dot(Vector2<float> point);

}  // namespace glimt
