#pragma once

#include <glimt/math/quaternion.h>
#include <glimt/math/rgb.h>

#include <optional>
#include <span>
#include <vector>

namespace glimt {

/// An animation curve of keyframed values. It is constant before its first key and after its last.
struct Track {
    /// As glTF defines them.
    enum class Interpolation : uint8_t { Linear, Step, Cubic };

    /// The keys' times in seconds, in non-decreasing order. It may be empty.
    std::vector<double> times{};
    /// The same count for each key. A cubic key holds its in-tangents, its values and its out-tangents.
    std::vector<double> values{};
    Interpolation interpolation = Interpolation::Linear;

    [[nodiscard]] bool empty() const { return times.empty(); }
};

/// Evaluates a track, which must not be empty.
[[nodiscard]] std::vector<double> values_at(const Track& track, double time);

/// Evaluates a track of quaternions: by shortest-path slerp, unless it is cubic.
[[nodiscard]] Quaternion<double> rotation_at(const Track& track, double time);

/// A colour times a factor, of which either may be animated, times a constant gain.
struct ColorTrack {
    Track color{}, factor{};
    Rgb<float> rest_color{1, 1, 1};
    double rest_factor = 1, gain = 1;

    [[nodiscard]] bool empty() const { return color.empty() && factor.empty(); }
};

/// With channels from 0 to `most`. Without a time, it is at rest.
[[nodiscard]] Rgb<float> color_at(const ColorTrack& track, std::optional<double> time, double most);

}  // namespace glimt
