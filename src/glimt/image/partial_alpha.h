#pragma once

// What the denoiser needs where pixels are partly covered.

#include <glimt/image/picture.h>

namespace glimt {

/// Whether much of a normal guide blends surfaces, or a surface and none, over more than the width of an edge. Its
/// noise is then that of the picture, whose samples it shares, and would be kept as detail.
[[nodiscard]] bool is_noisy_guide(const Image& normal);

/// Gives a denoised colour the denoised `alpha` that goes with it. What was wholly covered or wholly empty in `noisy`
/// stays so. The outlines between the two keep their own alpha, unless caught shadows put noise in it.
void take_alpha(Picture& picture, const Image& noisy, const Image& alpha);

}  // namespace glimt
