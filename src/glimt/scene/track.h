#pragma once

#include <glimt/math/quaternion.h>

#include <span>
#include <vector>

namespace glimt {

/// Some numbers that change with time. Before its first key and after its last, they stay as they are there.
struct Track {
    /// As glTF defines them.
    enum class Interpolation : uint8_t { Linear, Step, Cubic };

    /// In seconds, never falling. It may be empty.
    std::vector<double> times{};
    /// The same count for each key. A cubic key has its slopes before it, its values, and its slopes after it.
    std::vector<double> values{};
    Interpolation interpolation = Interpolation::Linear;

    [[nodiscard]] bool empty() const { return times.empty(); }
};

/// Of a track that is not empty.
[[nodiscard]] std::vector<double> values_at(const Track& track, double time);

/// Of a track of quaternions, which turns the short way at an even speed unless it is cubic.
[[nodiscard]] Quaternion<double> rotation_at(const Track& track, double time);

}  // namespace glimt
