#pragma once

#include <glimt/io/pbrt/draft.h>

namespace glimt::pbrt {

/// At the two times that `TransformTimes` gives.
struct Transforms {
    Frame<double> start{}, end{};
};

void read_transform_times(Draft& draft, Statement& statement);

/// What moves a thing from the one to the other. Empty if they are the same.
[[nodiscard]] Mount mount_between(Draft& draft, const Transforms& transforms, const Location& at);

/// For a light, a texture or a medium, which pbrt-v4 does not move either.
[[nodiscard]] const Frame<double>& unmoved(Draft& draft, const Transforms& transforms, const Statement& statement);

}  // namespace glimt::pbrt
