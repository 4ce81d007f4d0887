#pragma once

// Tables that take light of one wavelength, or of one interference pattern, to RGB.

#include <glimt/sampling/spectrum.h>

#include <array>
#include <cstdint>

namespace glimt {

template <class F>
struct Wavelength {
    /// Its colour, clipped to the gamut, over its probability.
    Spectrum<F> weight;
    F cauchy_term;
};

inline constexpr uint32_t wavelength_count = 511;

/// Entry 0 is for a path without a wavelength: white, at 587.6 nm. The others are equally likely strata of the
/// spectrum, from blue to red, whose mean weight is white.
[[nodiscard]] const Wavelength<float>* wavelengths();

/// The cosine transform of each channel's response, over the wave number.
template <class F>
struct Interference {
    Spectrum<F> contrast;
    F unused;
};

inline constexpr uint32_t interference_count = 512;
/// The entries' spacing in optical path difference, in nanometres.
inline constexpr float interference_step = 8;

/// The first entry is white, and the last two are black.
[[nodiscard]] const Interference<float>* interferences();

inline namespace GLIMT_ISA {

/// The index at the wavelength that has that Cauchy term.
template <Real F>
F dispersed(F ior, F dispersion, F term) {
    return max(ior + dispersion * term, F(0.01f));
}

}  // namespace GLIMT_ISA
}  // namespace glimt
