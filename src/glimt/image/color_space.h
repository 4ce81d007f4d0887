#pragma once

// Conversion from a file's colour space to the rendering space, Rec. 709.

#include <glimt/image/image.h>

#include <memory>

namespace glimt {

/// Those of a file that stores the CIE's X, Y and Z.
inline constexpr Chromaticities xyz_chromaticities{1, 0, 0, 1, 0, 0, 1.0f / 3, 1.0f / 3};
inline constexpr Chromaticities rec709_chromaticities{0.64f, 0.33f, 0.3f, 0.6f, 0.15f, 0.06f, 0.3127f, 0.329f};

/// Converts floats to linear Rec. 709, with Bradford chromatic adaptation, and integers to sRGB, clipped to its gamut.
/// The values stay if the colour space is unstated, invalid, or already close enough.
[[nodiscard]] Image in_rec709(Image image);

/// The same, without a copy if nothing changes.
[[nodiscard]] std::shared_ptr<const Image> in_rec709(std::shared_ptr<const Image> image);

/// Prepares a texture: straight alpha, and Rec. 709 if it holds colours. Returns `image` itself if nothing changes.
[[nodiscard]] std::shared_ptr<const Image> for_texture(std::shared_ptr<const Image> image, bool is_color);

/// Converts integer CMYK, with any alpha, to sRGB. It uses the image's ICC profile if it has one.
[[nodiscard]] Image cmyk_to_rgb(Image cmyk);

/// An ICC profile for these primaries and a pure power curve.
[[nodiscard]] std::string power_profile(double gamma, const Chromaticities& chromaticities, bool is_grey);

[[nodiscard]] std::string srgb_profile();

}  // namespace glimt
