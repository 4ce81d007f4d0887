#pragma once

#include <glimt/image/finish.h>

#include <filesystem>

namespace glimt {

/// Throws the `Error` that `write_image` would for this path, without touching it.
void check_image_path(const std::filesystem::path& path);

/// Whether the format that the extension names has an alpha channel.
[[nodiscard]] bool holds_alpha(const std::filesystem::path& path);

/// Writes a rendering in the format that the extension names: .png and .jpg through the exposure, the tone map and the
/// sRGB curve, .hdr to 8 bits with a shared exponent, .exr and .pfm exactly. A failure leaves an existing file as it
/// was.
void write_image(const std::filesystem::path& path, Image image, const Finish& finish = {});

}  // namespace glimt
