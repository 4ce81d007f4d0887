#pragma once

#include <glimt/render/accumulation.h>

namespace glimt {

[[nodiscard]] Finish finish_of(const ImageSettings& image);

/// The picture so far, with the passes of `request`: the accumulation's own, or others that need nothing more of its
/// film. It is not denoised.
[[nodiscard]] Picture develop(const Accumulation& accumulation, const Renderer& renderer, const Request& request);

}  // namespace glimt
