#pragma once

#include <glimt/base/error.h>
#include <glimt/image/image.h>

#include <string_view>

namespace glimt {

[[nodiscard]] bool is_png(std::string_view bytes);

/// With the 8 or 16 bits that the file has. A palette becomes RGB, and a transparent colour becomes alpha.
[[nodiscard]] Image decode_png(std::string_view bytes, const Location& file);

/// A file of 16-bit codes, with no optional chunks.
[[nodiscard]] std::string encode_png16(const Image& image);

}  // namespace glimt
