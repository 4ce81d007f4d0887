#pragma once

// Spectra of RGB colours, for what is not linear in a colour.

#include <glimt/math/rgb.h>

#include <array>

namespace glimt {

/// At even steps through the visible wavelengths.
using SampledSpectrum = std::array<double, 40>;

/// The smooth spectrum that has this colour under D65, and lies from 0 to 1 as its channels must (Jakob and Hanika
/// 2019, "A Low-Dimensional Function Space for Efficient Spectral Upsampling").
[[nodiscard]] SampledSpectrum albedo_spectrum(Rgb<double> color);

/// For channels of any size that are not negative.
[[nodiscard]] SampledSpectrum unbounded_spectrum(Rgb<double> color);

/// Under D65.
[[nodiscard]] Rgb<double> color_of(const SampledSpectrum& reflectance);

}  // namespace glimt
