#pragma once

#include <glimt/base/error.h>
#include <glimt/image/picture.h>

#include <string>
#include <string_view>

namespace glimt {

[[nodiscard]] bool is_exr(std::string_view bytes);

/// The data window of the channels R, G and B, or of Y, with A if there is one; or of a file's only channel.
[[nodiscard]] Image decode_exr(const std::string& bytes, const Location& file);

/// A float RGB or RGBA image, with the passes and attributes of `rest`: 32-bit channels, compressed without loss.
[[nodiscard]] std::string encode_exr(const Image& color, const Picture& rest);

}  // namespace glimt
