#pragma once

#include <glimt/io/model.h>

#include <filesystem>

namespace glimt {

/// The faces of a text or binary PLY file as triangles, with its normals, texture coordinates and colours. If there is
/// a list of `quads`, faces of four corners go there instead. Throws `Error`.
[[nodiscard]] Mesh read_ply(const std::filesystem::path& path, const Warn& warn,
                            std::vector<std::array<uint32_t, 4>>* quads = nullptr);

/// `read_model` for PLY (docs/models.md): the mesh in its colours, or with a part for each of its textures.
[[nodiscard]] Model read_ply_model(const std::filesystem::path& path, std::string bytes, const ModelOptions& options,
                                   SceneBuilder& builder, const Warn& warn);

}  // namespace glimt
