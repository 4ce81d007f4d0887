#pragma once

#include <glimt/base/error.h>
#include <glimt/scene/scene.h>

#include <filesystem>
#include <string_view>

namespace glimt {

/// Reads the text of a scene file (docs/scene-file.md). Messages name `file`, and paths are relative to its folder.
[[nodiscard]] Scene parse_scene(std::string_view json, const std::filesystem::path& file, const Warn& warn);

}  // namespace glimt
