#pragma once

#include <glimt/base/error.h>
#include <glimt/image/layers.h>

#include <string>
#include <string_view>

namespace glimt {

[[nodiscard]] bool is_exr(std::string_view bytes);

/// The display window of the file's colour, in whichever layer or part that is.
[[nodiscard]] Image decode_exr(const std::string& bytes, const Location& file);

[[nodiscard]] Layers decode_exr_layers(const std::string& bytes, const Location& file);

}  // namespace glimt
