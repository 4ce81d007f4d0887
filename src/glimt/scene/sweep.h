#pragma once

#include <glimt/math/frame.h>

#include <vector>

namespace glimt {

/// A frame at evenly spaced moments, from the shutter's opening to its closing. Empty for one that stands still.
using Sweep = std::vector<Frame<double>>;

inline namespace GLIMT_ISA {

/// A ray's time, as `share` of the way through one of a sweep's steps.
struct SweepStep {
    uint32_t index;
    float share;
};

inline SweepStep step_at(float time, uint32_t step_count) {
    const float position = time * static_cast<float>(step_count);
    const uint32_t index = min(static_cast<uint32_t>(position), step_count - 1);
    return {index, position - static_cast<float>(index)};
}

/// Of a sweep that is not empty.
inline Frame<double> frame_at(const Sweep& sweep, float time) {
    const auto [index, share] = step_at(time, static_cast<uint32_t>(sweep.size() - 1));
    return mix(sweep[index], sweep[index + 1], share);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
