#pragma once

#include <glimt/io/pbrt/shapes.h>

namespace glimt::pbrt {

/// The factor 1 / area for a light's "power". pbrt makes a light of each triangle and patch, and gives each the whole
/// power. If their areas differ, the factors are stored as vertex colours, which the result uses as its texture.
[[nodiscard]] ShaderParam per_area(Draft& draft, FacetedShape& shape, const Basis<double>& axes, const Location& at);

}  // namespace glimt::pbrt
