#pragma once

// Denoising of pixels with partial alpha.

#include <glimt/image/picture.h>

namespace glimt {

/// Gives the denoised colour its denoised `alpha`. Pixels that were fully opaque or fully transparent in `noisy` stay
/// so. Silhouette edges keep their own alpha, unless a shadow catcher makes it noisy.
void take_alpha(Picture& picture, const Image& noisy, const Image& alpha);

}  // namespace glimt
