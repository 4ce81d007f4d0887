#pragma once

#include <glimt/base/error.h>
#include <glimt/scene/scene.h>

#include <filesystem>

namespace glimt {

/// A pbrt-v4 scene, in the file's own coordinates and with pbrt's defaults; docs/pbrt.md lists what is read.
/// Each kind of thing that is not supported gives one warning. Throws `Error`.
[[nodiscard]] Scene read_pbrt(const std::filesystem::path& path, std::string text, const Warn& warn);

}  // namespace glimt
