#pragma once

// FLIP: the difference that a viewer sees when flipping between two images, from 0 to 1 in each pixel, at 67 pixels to
// the degree. The images are linear float RGB of one size, and the result has one channel.

#include <glimt/image/image.h>

namespace glimt {

/// For light from 0 to 1 (Andersson et al. 2020, "FLIP: A Difference Evaluator for Alternating Images").
[[nodiscard]] Image flip_ldr(const Image& test, const Image& reference);

/// The greatest of that over the exposures that the reference spans (Andersson et al. 2021, "Visualizing Errors in
/// Rendered High Dynamic Range Images").
[[nodiscard]] Image flip_hdr(const Image& test, const Image& reference);

}  // namespace glimt
