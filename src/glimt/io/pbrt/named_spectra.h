#pragma once

#include <glimt/math/rgb.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace glimt::pbrt {

/// One of pbrt's built-in spectra, such as "metal-Au-eta". Illuminants have a luminance of 1.
[[nodiscard]] std::optional<Rgb<float>> named_spectrum(std::string_view name);

[[nodiscard]] std::vector<std::string> spectrum_names();

}  // namespace glimt::pbrt
