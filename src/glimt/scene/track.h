#pragma once

#include <glimt/math/quaternion.h>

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

}  // namespace glimt
