#pragma once

#include <glimt/image/image.h>
#include <glimt/image/mark.h>

#include <string>

namespace glimt {

/// RGB in sRGB codes of 8 or 16 bits, perhaps with straight alpha. It is compressed without loss.
[[nodiscard]] std::string encode_tiff(const Image& image, const Mark& mark);

}  // namespace glimt
