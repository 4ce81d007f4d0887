#pragma once

#include <glimt/math/rgb.h>

namespace glimt {

/// Radiance, throughput and BSDF values in the kernels. Textures and the film are RGB, whatever this is.
template <class F>
using Spectrum = Rgb<F>;

}  // namespace glimt
