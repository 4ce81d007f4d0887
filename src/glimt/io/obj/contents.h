#pragma once

#include <glimt/base/error.h>
#include <glimt/math/vector.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace glimt::obj {

/// Indices from 1 into the lists of `Contents`; 0 where a face gives none.
struct Corner {
    uint32_t position = 0, uv = 0, normal = 0;

    bool operator==(const Corner&) const = default;
};

/// A run of at least three of `Contents::corners`, with indices into its groups and materials.
struct Face {
    size_t first_corner = 0;
    uint32_t corner_count = 0;
    uint32_t group = 0;
    uint32_t material = 0;
};

/// A name, and the line that first gave it.
struct Mention {
    std::string name{};
    Location location{};
};

/// What an OBJ file says, with every number finite and every index in range.
struct Contents {
    std::vector<Point<double>> positions{};
    std::vector<Vector2<float>> uvs{};
    std::vector<Normal<float>> normals{};
    std::vector<Corner> corners{};
    std::vector<Face> faces{};
    /// Those that have faces, in the order of their first ones. An empty name stands for none.
    std::vector<std::string> groups{};
    std::vector<Mention> materials{};
    /// The MTL files.
    std::vector<Mention> libraries{};
};

/// Throws `Error`, also for a file without faces.
[[nodiscard]] Contents read_contents(const std::filesystem::path& path, const Warn& warn);

}  // namespace glimt::obj
