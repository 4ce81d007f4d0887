#pragma once

#include <glimt/base/error.h>
#include <glimt/render/accumulation.h>

namespace glimt {

/// Explains why a picture is black or broken; empty if it looks sound. Give it the picture before denoising.
[[nodiscard]] std::vector<Message> diagnose(const Picture& picture, const Accumulation& accumulation,
                                            const Renderer& renderer);

}  // namespace glimt
