#pragma once

#include <glimt/base/error.h>
#include <glimt/image/layers.h>
#include <glimt/image/non_finite.h>

#include <filesystem>

namespace glimt {

/// Reads PNG, JPEG, WebP, TGA and BMP as integers, HDR, PFM and EXR as finite floats, and TIFF as either. The content
/// decides, not the name. The values are in the file's own colour space: see color_space.h. With `warn`, a few that are
/// not finite are replaced. Throws `Error`. Any number of threads may call it at once.
[[nodiscard]] Image read_image(const std::filesystem::path& path, const Warn& warn = {});

/// The same for a file's contents.
[[nodiscard]] Image decode_image(const std::string& bytes, const Location& file, const Warn& warn = {});

/// The same with every channel. Nothing is replaced, and only the colour has to be finite.
[[nodiscard]] Layers read_layers(const std::filesystem::path& path);

}  // namespace glimt
