#pragma once

#include <glimt/base/error.h>
#include <glimt/io/vertex_colors.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace glimt::obj {

/// A chunk of an OBJ file, parsed independently of the others. Its lines are counted from its start.
struct Chunk {
    struct Face {
        int line = 0;
        uint32_t corner_count = 0;
        /// How many of the chunk's positions, texture coordinates and normals come before it.
        std::array<uint32_t, 3> earlier{};
    };

    /// Any statement but a vertex or a face.
    struct Statement {
        int line = 0;
        size_t earlier_faces = 0;
        std::string keyword{}, name{};
    };

    std::vector<Point<double>> positions{};
    /// As they are written, and up to the last position that has one; the others have an alpha of 0.
    std::vector<VertexColor> colors{};
    std::vector<Vector2<float>> uvs{};
    std::vector<Normal<float>> normals{};
    /// The indices of a position, texture coordinate and normal, as they are written; 0 where there is none.
    std::vector<std::array<int, 3>> corners{};
    std::vector<Face> faces{};
    std::vector<Statement> statements{};

    int line_count = 0;
    /// The first lines with a normal that is zero or not finite, and with other attributes that are not finite.
    std::optional<int> bad_normal{}, bad_position{}, bad_uv{}, bad_color{};
    /// The first with more numbers than its statement takes.
    std::optional<int> spare_value{};
    /// What ended it early.
    std::optional<Message> error{};
};

[[nodiscard]] Chunk parse_chunk(std::string_view text, const std::string& file);

}  // namespace glimt::obj
