#pragma once

#include <glimt/math/vector.h>

#include <array>
#include <cstdint>

namespace glimt {

/// A separable pixel reconstruction filter.
struct Filter {
    enum class Kind : uint8_t { Box, Tent, Gaussian, Mitchell, Sinc };

    Kind kind = Kind::Gaussian;
    /// The filter's half width along x and y, in pixels.
    Vector2<float> radius{1.5f, 1.5f};
    /// The standard deviation of a Gaussian.
    float deviation = 0.5f;
    /// The B and C of Mitchell and Netravali 1988, "Reconstruction Filters in Computer Graphics".
    float blur = 1.0f / 3, ringing = 1.0f / 3;
    /// The Lanczos window of a sinc filter: a second sinc, this many times as wide.
    float window = 3;

    bool operator==(const Filter&) const = default;
};

/// In the order of `Filter::Kind`.
inline constexpr std::array filter_names{"box", "tent", "gaussian", "mitchell", "sinc"};

/// The filter of that kind with its default radius.
constexpr Filter standard_filter(Filter::Kind kind) {
    constexpr std::array<float, filter_names.size()> radii{0.5f, 1, Filter{}.radius.x, 2, 3};
    const float radius = radii.at(static_cast<size_t>(kind));
    return {kind, {radius, radius}};
}

/// How many pixels a sample may lie from its pixel's centre, along x or y.
constexpr float margin_of(const Filter& filter) {
    return filter.radius.x > filter.radius.y ? filter.radius.x : filter.radius.y;
}

}  // namespace glimt
