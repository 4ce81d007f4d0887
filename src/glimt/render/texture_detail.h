#pragma once

#include <glimt/render/renderer.h>

namespace glimt {

/// For each of the scene's textures, the MIP level at which a pixel spans two to four of an image's texels where it is
/// largest in the frame: seen directly, in a mirror or through glass. It is very large for one that is not seen so. The
/// result depends neither on a crop nor on the levels that the images have now.
[[nodiscard]] std::vector<int> needed_levels(const Renderer& renderer);

}  // namespace glimt
