#pragma once

#include <glimt/base/error.h>
#include <glimt/image/image.h>

#include <filesystem>

namespace glimt {

/// Reads PNG, JPEG, WebP, TGA and BMP as integers, and HDR, PFM and EXR as finite floats. The content decides, not the
/// name. Throws `Error`. Any number of threads may call it at once.
[[nodiscard]] Image read_image(const std::filesystem::path& path);

/// The same for a file's contents.
[[nodiscard]] Image decode_image(const std::string& bytes, const Location& file);

/// Throws `Error` naming the first pixel that is not.
void check_finite(const Image& image, const Location& file);

}  // namespace glimt
