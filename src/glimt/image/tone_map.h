#pragma once

#include <glimt/math/rgb.h>

#include <array>
#include <cstdint>
#include <string_view>

namespace glimt {

enum class ToneMap : uint8_t { None, Agx, Aces, Neutral };

/// In the order of `ToneMap`.
inline constexpr std::array<std::string_view, 4> tone_map_names{"none", "agx", "aces", "neutral"};

/// From a scene's light to a display's, both linear Rec. 709. All but `None` give values from 0 to 1.
[[nodiscard]] Rgb<double> tone_mapped(Rgb<double> color, ToneMap map);

}  // namespace glimt
