#pragma once

#include <glimt/base/error.h>
#include <glimt/image/image.h>

#include <string_view>

namespace glimt {

/// TGA, BMP, or Radiance HDR with the plainest header. It refuses all else.
[[nodiscard]] Image decode_with_stb(std::string_view bytes, const Location& file);

}  // namespace glimt
