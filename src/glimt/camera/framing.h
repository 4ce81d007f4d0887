#pragma once

#include <glimt/geometry/box.h>
#include <glimt/math/convention.h>
#include <glimt/scene/camera.h>

namespace glimt {

/// A three-quarter view from above that shows all of `bounds`, with a margin, in an image of that width over height.
[[nodiscard]] Camera frame_automatically(const Box<double>& bounds, double aspect, const Convention& world);

}  // namespace glimt
