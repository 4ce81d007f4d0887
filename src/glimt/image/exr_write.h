#pragma once

#include <glimt/image/picture.h>

#include <string>

namespace glimt {

/// A float RGB or RGBA image, with the passes and attributes of `rest`: 32-bit channels, compressed without loss.
[[nodiscard]] std::string encode_exr(const Image& color, const Picture& rest);

}  // namespace glimt
