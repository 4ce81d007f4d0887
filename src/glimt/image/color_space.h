#pragma once

// From the colours that a file stores to those that glimt renders in.

#include <glimt/image/image.h>

#include <memory>

namespace glimt {

/// Those of a file that stores the CIE's X, Y and Z.
inline constexpr Chromaticities xyz_chromaticities{1, 0, 0, 1, 0, 0, 1.0f / 3, 1.0f / 3};
inline constexpr Chromaticities rec709_chromaticities{0.64f, 0.33f, 0.3f, 0.6f, 0.15f, 0.06f, 0.3127f, 0.329f};

/// Floats in linear Rec. 709, with Bradford's adaptation to its white; integers in sRGB, clipped to its gamut. An
/// image whose colour space is not stated, makes no sense, or is as good as that already keeps its values.
[[nodiscard]] Image in_rec709(Image image);

/// The same, without a copy if nothing changes.
[[nodiscard]] std::shared_ptr<const Image> in_rec709(std::shared_ptr<const Image> image);

/// What a texture looks up: alpha is straight, and a colour is in Rec. 709. It is `image` itself if nothing changes.
[[nodiscard]] std::shared_ptr<const Image> for_texture(std::shared_ptr<const Image> image, bool is_color);

/// An integer image of cyan, magenta, yellow and black, and perhaps alpha, in sRGB: by its profile if it has one.
[[nodiscard]] Image inks_to_rgb(Image inks);

/// The ICC profile of codes that are light to the power of 1 / `gamma`.
[[nodiscard]] std::string power_profile(double gamma, const Chromaticities& chromaticities, bool is_grey);

[[nodiscard]] std::string srgb_profile();

}  // namespace glimt
