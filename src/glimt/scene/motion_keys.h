#pragma once

#include <glimt/math/frame.h>

#include <vector>

namespace glimt {

/// Motion keys: a transform at evenly spaced times from shutter open to shutter close. Empty if it is static.
using MotionKeys = std::vector<Frame<double>>;

inline namespace GLIMT_ISA {

/// A ray's time, as an interval between two motion keys and the fraction `share` of it.
struct KeyInterval {
    uint32_t index;
    float share;
};

inline KeyInterval step_at(float time, uint32_t step_count) {
    const float position = time * static_cast<float>(step_count);
    const uint32_t index = min(static_cast<uint32_t>(position), step_count - 1);
    return {index, position - static_cast<float>(index)};
}

/// Interpolates motion keys linearly. There must be at least two.
inline Frame<double> frame_at(const MotionKeys& keys, float time) {
    const auto [index, share] = step_at(time, static_cast<uint32_t>(keys.size() - 1));
    return mix(keys[index], keys[index + 1], share);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
