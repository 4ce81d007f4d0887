#pragma once

#include <glimt/base/error.h>
#include <glimt/io/scene_builder.h>

#include <filesystem>
#include <vector>

namespace glimt {

/// Whether a model keeps the objects that its file names, or becomes one.
enum class Grouping : uint8_t { AsInFile, Whole };

[[nodiscard]] bool is_model_file(const std::filesystem::path& path);

/// Adds a model file's shapes, materials and textures to the scene, and gives its objects for the caller to place.
[[nodiscard]] std::vector<Object> read_model(const std::filesystem::path& path, Grouping grouping,
                                             SceneBuilder& builder, const Warn& warn);

}  // namespace glimt
