#pragma once

#include <glimt/base/error.h>
#include <glimt/image/image.h>

#include <string_view>

namespace glimt {

[[nodiscard]] bool is_radiance(std::string_view bytes);

/// Decodes a Radiance HDR file, dividing out the header's EXPOSURE and COLORCORR and applying its orientation.
[[nodiscard]] Image decode_radiance(std::string_view bytes, const Location& file);

}  // namespace glimt
