#pragma once

#include <glimt/io/pbrt/draft.h>

namespace glimt::pbrt {

/// pbrt-v4 applies "encoding" only to PNG. It reads other integer images as sRGB, and floats as linear.
[[nodiscard]] bool takes_an_encoding(const std::filesystem::path& path);

/// Adds the image of an "imagemap" texture, with its encoding, wrap mode and filter, and gives its index.
[[nodiscard]] uint32_t add_image_map(Draft& draft, Statement& statement, const Mapping& mapping, bool is_float);

}  // namespace glimt::pbrt
