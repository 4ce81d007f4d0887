#pragma once

#include <glimt/io/ply/header.h>
#include <glimt/io/vertex_colors.h>

#include <filesystem>

namespace glimt::ply {

/// What a PLY file says, with every number finite and every index in range. A list that the file lacks is empty.
struct Tables {
    /// One for each vertex.
    std::vector<Point<double>> points{};
    std::vector<Normal<float>> normals{};
    std::vector<Vector2<float>> uvs{};
    std::vector<VertexColor> colors{};

    /// One for each face. A face has at least three corners.
    std::vector<uint32_t> corner_counts{};
    std::vector<VertexColor> face_colors{};
    std::vector<uint32_t> face_textures{};

    /// One for each corner, face after face.
    std::vector<uint32_t> corners{};
    std::vector<Vector2<float>> corner_uvs{};

    /// A face whose texture index equals the size of this list has no texture.
    std::vector<TextureFile> textures{};
    /// They are not used.
    std::vector<TextureFile> normal_maps{};
};

/// Throws `Error`, also for a file without faces.
[[nodiscard]] Tables read_tables(const std::filesystem::path& path, std::string bytes, const Warn& warn);

}  // namespace glimt::ply
