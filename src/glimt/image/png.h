#pragma once

#include <glimt/base/error.h>
#include <glimt/image/image.h>
#include <glimt/image/mark.h>

#include <string_view>

namespace glimt {

[[nodiscard]] bool is_png(std::string_view bytes);

/// With the 8 or 16 bits that the file has. A palette becomes RGB, and a transparent colour becomes alpha.
[[nodiscard]] Image decode_png(std::string_view bytes, const Location& file);

/// For sRGB codes of 8 or 16 bits, perhaps with straight alpha.
[[nodiscard]] std::string encode_png(const Image& image, const Mark& mark);

/// For any codes of 8 or 16 bits, with no colour space and no mark.
[[nodiscard]] std::string encode_data_png(const Image& image);

}  // namespace glimt
