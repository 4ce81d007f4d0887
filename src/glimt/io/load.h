#pragma once

#include <glimt/base/error.h>
#include <glimt/io/json/outline.h>
#include <glimt/io/model.h>
#include <glimt/scene/scene.h>

#include <filesystem>

namespace glimt {

/// Reads a scene or a model, by the file's extension in any letter case. Throws `Error` for bad input.
/// The options are for a model alone. It has only its own lights and cameras: see `set_up_studio`.
/// The outline is for a scene file alone.
[[nodiscard]] Scene load_scene(const std::filesystem::path& path, const Warn& warn, const ModelOptions& options = {},
                               json::Outline* outline = nullptr);

}  // namespace glimt
