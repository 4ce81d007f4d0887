#pragma once

// From spectra and other primaries to the linear Rec. 709 that we render in.

#include <glimt/math/frame.h>
#include <glimt/math/rgb.h>

#include <functional>

namespace glimt {

/// A value for each wavelength in nanometres.
using SpectralCurve = std::function<double(double)>;
/// What the CIE's observer of 1931 sees. y is luminance.
using Xyz = Vector<double>;
/// Its columns are the images of pure red, green and blue, or of X, Y and Z.
using ColorMatrix = Basis<double>;

inline constexpr int shortest_wavelength = 380, longest_wavelength = 780;

/// The luminance of a spectrum that is 1 everywhere.
inline constexpr double flat_luminance = 106.857;

/// The colour of luminance 1 that has this chromaticity.
constexpr Xyz from_chromaticity(double x, double y) { return {x / y, 1, (1 - x - y) / y}; }

inline constexpr Xyz d65_white{0.95047, 1, 1.08883};

/// An RGB space: its primaries and its white point.
struct ColorSpace {
    Xyz red, green, blue, white;
};

inline constexpr ColorSpace rec709{from_chromaticity(0.64, 0.33), from_chromaticity(0.3, 0.6),
                                   from_chromaticity(0.15, 0.06), d65_white};

/// AP1 and the white of ACES (Academy specification S-2014-004).
inline constexpr ColorSpace acescg{from_chromaticity(0.713, 0.293), from_chromaticity(0.165, 0.83),
                                   from_chromaticity(0.128, 0.044), from_chromaticity(0.32168, 0.33767)};

/// Of a Rec. 709 colour.
[[nodiscard]] constexpr double luminance(Rgb<double> c) { return 0.2126 * c.r + 0.7152 * c.g + 0.0722 * c.b; }

[[nodiscard]] ColorMatrix xyz_from(const ColorSpace& space);
/// It takes white to white.
[[nodiscard]] ColorMatrix from_rec709_to(const ColorSpace& space);
/// The matrix in Rec. 709 that makes light of that colour white.
[[nodiscard]] ColorMatrix white_balance_for(Xyz white);
/// Bradford chromatic adaptation in XYZ, from the white `from` to the white `to`.
[[nodiscard]] ColorMatrix adaptation(Xyz from, Xyz to);

[[nodiscard]] Xyz xyz_of(const SpectralCurve& light);
/// Planck's law, with a peak of 1 as in pbrt. Black up to 100 K.
[[nodiscard]] SpectralCurve blackbody(double kelvin);
/// The Rec. 709 colour of a black body, at a luminance of 1. One below about 1,900 K is brought into the gamut.
[[nodiscard]] Rgb<double> blackbody_color(double kelvin);
/// The white that pbrt balances for: the CIE's daylight, or a black body below 4,000 K.
[[nodiscard]] Xyz daylight_white(double kelvin);

/// A channel is negative if the colour is outside the gamut.
[[nodiscard]] Rgb<double> to_rec709(Xyz xyz);
/// The Rec. 709 colour of D65 at one wavelength, up to a factor. It is outside the gamut, so a channel is negative.
[[nodiscard]] Rgb<double> rec709_response(double wavelength);

/// The colour under D65, so that a flat spectrum is a grey of its value.
[[nodiscard]] Rgb<double> reflected_rgb(const SpectralCurve& reflectance);

}  // namespace glimt
