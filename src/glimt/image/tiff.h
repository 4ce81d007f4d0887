#pragma once

#include <glimt/base/error.h>
#include <glimt/image/image.h>

#include <string_view>

namespace glimt {

[[nodiscard]] bool is_tiff(std::string_view bytes);

/// The file's first image, upright, as grey or RGB with any alpha: floats, or else integers of 8 or 16 bits.
[[nodiscard]] Image decode_tiff(std::string_view bytes, const Location& file);

}  // namespace glimt
