#pragma once

#include <glimt/base/error.h>
#include <glimt/io/vertex_colors.h>

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace glimt::obj {

/// Indices from 1 into the lists of `Contents`; 0 where a face gives none.
struct Corner {
    uint32_t position = 0, uv = 0, normal = 0;

    bool operator==(const Corner&) const = default;
};

/// Faces that follow each other and share their group, material and smoothing group.
struct Run {
    size_t first_face = 0, face_count = 0, first_corner = 0;
    /// Indices into the lists of `Contents`.
    uint32_t group = 0, material = 0;
    /// 0 for flat faces.
    uint32_t smoothing = 0;
};

/// A name, and the line that first gave it.
struct Reference {
    std::string name{};
    Location location{};
};

/// What an OBJ file says, with every number finite and every index in range.
struct Contents {
    std::vector<Point<double>> positions{};
    /// None, or one for each position.
    std::vector<VertexColor> colors{};
    std::vector<Vector2<float>> uvs{};
    std::vector<Normal<float>> normals{};
    /// Face after face.
    std::vector<Corner> corners{};
    /// One for each face; at least 3.
    std::vector<uint32_t> corner_counts{};
    std::vector<Run> runs{};
    /// The names that faces use, in order of first use. An empty name means none.
    std::vector<std::string> groups{};
    std::vector<Reference> materials{};
    /// The MTL files.
    std::vector<Reference> libraries{};
    /// Files that unsupported statements refer to.
    std::vector<Reference> other_files{};
};

/// Gives `visit` a span of the corners of each of the run's faces.
void for_each_face(auto& contents, const Run& run, auto visit) {
    std::span corners = std::span(contents.corners).subspan(run.first_corner);
    for (const uint32_t count : std::span(contents.corner_counts).subspan(run.first_face, run.face_count)) {
        visit(corners.first(count));
        corners = corners.subspan(count);
    }
}

/// Throws `Error`, also for a file without faces.
[[nodiscard]] Contents read_contents(const std::filesystem::path& path, std::string bytes, const Warn& warn);

}  // namespace glimt::obj
