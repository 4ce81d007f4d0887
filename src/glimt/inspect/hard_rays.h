#pragma once

#include <glimt/accel/accelerator.h>

#include <string_view>
#include <vector>

namespace glimt {

/// Rays of one kind that tends to break intersection code.
struct RaySet {
    std::string_view name;
    std::vector<Query<float>> queries;
};

/// `count` rays of each kind, aimed at the scene's own primitives. The same scene always gets the same rays.
[[nodiscard]] std::vector<RaySet> hard_rays(const Primitives& primitives, size_t count);

}  // namespace glimt
