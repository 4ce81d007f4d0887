#pragma once

#include <glimt/base/error.h>
#include <glimt/image/image.h>

#include <string_view>

namespace glimt {

[[nodiscard]] bool is_webp(std::string_view bytes);

/// A still image, lossy or not, as RGB or RGBA bytes.
[[nodiscard]] Image decode_webp(std::string_view bytes, const Location& file);

}  // namespace glimt
