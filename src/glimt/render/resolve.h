#pragma once

#include <glimt/render/accumulation.h>

namespace glimt {

[[nodiscard]] Finish finish_of(const Scene& scene);

/// The picture so far, with the passes of `request`, which its film must have. It lacks the `data_passes`, and is not
/// denoised.
[[nodiscard]] Picture resolve(const Accumulation& accumulation, const Renderer& renderer, const Request& request);

}  // namespace glimt
