#pragma once

#include <glimt/base/error.h>
#include <glimt/image/image.h>

#include <string>
#include <string_view>

namespace glimt {

/// PNG, JPEG, TGA, BMP or Radiance HDR.
[[nodiscard]] Image decode_with_stb(std::string_view bytes, const Location& file);

/// These take a linear float RGB image within `image_pixel_limit`. PNG and JPEG clip it and apply the sRGB curve.
[[nodiscard]] std::string encode_png(const Image& image);
[[nodiscard]] std::string encode_jpeg(const Image& image);
[[nodiscard]] std::string encode_hdr(const Image& image);

}  // namespace glimt
