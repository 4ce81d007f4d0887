#pragma once

#include <glimt/math/rgb.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace glimt::pbrt {

/// A measured substance's coefficients, per millimetre.
struct Preset {
    std::string_view name;
    Rgb<double> scattering, absorption;
};

/// One of those that pbrt knows, such as "Skin1" or "Regular Milk".
[[nodiscard]] std::optional<Preset> find_preset(std::string_view name);

[[nodiscard]] std::vector<std::string> preset_names();

}  // namespace glimt::pbrt
