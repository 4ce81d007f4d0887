#pragma once

#include <glimt/io/pbrt/draft.h>

namespace glimt::pbrt {

/// At the two times that `TransformTimes` gives.
struct Transforms {
    Frame<double> start{}, end{};
};

void read_transform_times(Draft& draft, Statement& statement);

/// An animated node that interpolates the two transforms. Empty if they are equal.
[[nodiscard]] TransformChain chain_between(Draft& draft, const Transforms& transforms, const Location& at);

/// The start transform, for a light, texture or medium. pbrt-v4 does not animate those either.
[[nodiscard]] const Frame<double>& unmoved(Draft& draft, const Transforms& transforms, const Statement& statement);

}  // namespace glimt::pbrt
