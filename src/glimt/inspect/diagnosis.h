#pragma once

#include <glimt/base/error.h>
#include <glimt/render/accumulation.h>

namespace glimt {

/// Why a picture is black or broken; empty for one that looks sound. The picture is the accumulation's, not denoised.
[[nodiscard]] std::vector<Message> diagnose(const Picture& picture, const Accumulation& accumulation,
                                            const Renderer& renderer);

}  // namespace glimt
