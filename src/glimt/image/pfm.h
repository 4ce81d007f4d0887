#pragma once

#include <glimt/base/error.h>
#include <glimt/image/image.h>
#include <glimt/image/mark.h>

#include <string>
#include <string_view>

namespace glimt {

[[nodiscard]] bool is_pfm(std::string_view bytes);

/// Grey or colour, in either byte order. The magnitude of the header's scale multiplies the values, as in pbrt.
[[nodiscard]] Image decode_pfm(std::string_view bytes, const Location& file);

/// For a float image of one or three channels.
[[nodiscard]] std::string encode_pfm(const Image& image, const Mark& mark);

}  // namespace glimt
