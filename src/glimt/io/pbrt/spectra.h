#pragma once

#include <glimt/io/pbrt/backlog.h>
#include <glimt/io/pbrt/parameters.h>
#include <glimt/math/rgb.h>

#include <optional>

namespace glimt::pbrt {

/// One of pbrt's built-in spectra, such as "metal-Au-eta", if we have it.
[[nodiscard]] std::optional<Rgb<float>> named_spectrum(std::string_view name);

/// The colour of an "rgb", "spectrum" or "blackbody" parameter. Nothing, after a warning, if it cannot be converted.
[[nodiscard]] std::optional<Rgb<float>> to_rgb(const Parameter& parameter, Backlog& backlog);

/// The product. Throws `Error` at `at` if it is above `magnitude_limit`.
[[nodiscard]] Rgb<float> scaled(Rgb<float> colour, double factor, const Location& at);

}  // namespace glimt::pbrt
