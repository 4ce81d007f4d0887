#pragma once

// Perlin's noise and the patterns made of it, with the constants that pbrt-v4 has, so that its scenes look the same.

#include <glimt/scene/texture.h>

namespace glimt {

/// From about -1 to 1, and 0 at points with whole coordinates (Perlin 2002, "Improving Noise").
[[nodiscard]] double perlin_noise(Point<double> p);

/// At a point in the texture's own coordinates.
[[nodiscard]] Rgb<float> noise_color(const NoiseTexture& noise, Point<double> p);

[[nodiscard]] bool is_in_dot(Vector2<float> point);

}  // namespace glimt
