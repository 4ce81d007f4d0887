#pragma once

#include <glimt/base/error.h>
#include <glimt/image/image.h>

#include <string_view>

namespace glimt {

[[nodiscard]] bool is_jpeg(std::string_view bytes);

/// As grey or RGB bytes.
[[nodiscard]] Image decode_jpeg(std::string_view bytes, const Location& file);

}  // namespace glimt
