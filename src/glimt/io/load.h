#pragma once

#include <glimt/base/error.h>
#include <glimt/scene/scene.h>

#include <filesystem>

namespace glimt {

/// Reads a scene or a model, by the file's extension in any letter case. Throws `Error` for bad input.
/// A model gets a plain sky and no camera.
[[nodiscard]] Scene load_scene(const std::filesystem::path& path, const Warn& warn);

}  // namespace glimt
