#pragma once

#include <glimt/base/error.h>
#include <glimt/image/image.h>

#include <string_view>

namespace glimt {

[[nodiscard]] bool is_radiance(std::string_view bytes);

/// An HDR file's radiance: its values over the header's exposures and colour corrections, upright.
[[nodiscard]] Image decode_radiance(std::string_view bytes, const Location& file);

}  // namespace glimt
