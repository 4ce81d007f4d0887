#pragma once

#include <glimt/scene/scene.h>

#include <array>
#include <vector>

namespace glimt {

/// The pairs of objects that overlap or touch, as sorted indices. A round sphere counts as a solid ball, and any other
/// object as its bounding box in its own axes. Unbounded planes are left out.
[[nodiscard]] std::vector<std::array<uint32_t, 2>> find_overlaps(const Scene& scene);

}  // namespace glimt
