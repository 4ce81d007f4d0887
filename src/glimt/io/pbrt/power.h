#pragma once

#include <glimt/io/pbrt/shapes.h>

namespace glimt::pbrt {

/// One over the area of a placed shape. pbrt makes a light of each triangle and patch, and gives each all the "power".
/// Where their areas differ, the mesh gets colours to hold that, and the result names them as its texture.
[[nodiscard]] Paint per_area(Draft& draft, FacetedShape& shape, const Basis<double>& axes, const Location& at);

}  // namespace glimt::pbrt
