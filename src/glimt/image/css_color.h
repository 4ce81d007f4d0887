#pragma once

#include <glimt/math/rgb.h>

#include <optional>
#include <string_view>

namespace glimt {

/// The linear value of "#rrggbb", "rrggbb", "#rgb" or one of ten CSS colour names, in any letter case.
[[nodiscard]] std::optional<Rgb<float>> parse_css_color(std::string_view text);

}  // namespace glimt
