#pragma once

#include <glimt/base/error.h>
#include <glimt/image/image.h>

#include <string_view>

namespace glimt {

/// PNG, JPEG, TGA, BMP or Radiance HDR.
[[nodiscard]] Image decode_with_stb(std::string_view bytes, const Location& file);

}  // namespace glimt
