#pragma once

#include <glimt/base/error.h>
#include <glimt/io/scene_builder.h>

#include <filesystem>
#include <vector>

namespace glimt {

/// Whether a model keeps the objects that its file names, or becomes one.
enum class Grouping : uint8_t { AsInFile, Whole };

struct ModelOptions {
    Grouping grouping = Grouping::AsInFile;
    /// Meshes without normals get them, smooth across edges that turn by less than this.
    std::optional<double> smooth_degrees{};
    /// Of a glTF file, by name or number: one of its scenes, a variant of its materials, and one of its animations.
    std::optional<std::string> scene{}, variant{}, animation{};
};

/// What a model file holds, in its own coordinates, for the caller to place.
struct Model {
    std::vector<Object> objects{};
    std::vector<Light> lights{};
    std::vector<Camera> cameras{};
};

[[nodiscard]] bool is_model_file(const std::filesystem::path& path);
[[nodiscard]] bool is_gltf_file(const std::filesystem::path& path);
/// For a message: ".gltf, .glb, ... or .stl".
[[nodiscard]] std::string model_extensions();

/// Adds a model file's shapes, materials, textures, media and animation to the scene, and gives the rest.
[[nodiscard]] Model read_model(const std::filesystem::path& path, const ModelOptions& options, SceneBuilder& builder,
                               const Warn& warn);

}  // namespace glimt
