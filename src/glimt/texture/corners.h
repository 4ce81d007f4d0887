#pragma once

// Vertex attributes of one triangle of a mesh.

#include <glimt/scene/shape.h>

namespace glimt {

/// A triangle's texture coordinates in a UV set. If the mesh lacks that set, it uses the first.
inline std::array<Vector2<float>, 3> corner_uvs(const Mesh& mesh, size_t triangle, uint32_t set) {
    const auto& uvs =
        set > 0 && set <= mesh.more_uvs.size() && !mesh.more_uvs[set - 1].empty() ? mesh.more_uvs[set - 1] : mesh.uvs;
    if (uvs.empty()) return {{{0, 0}, {1, 0}, {1, 1}}};
    const auto [a, b, c] = mesh.triangles[triangle];
    return {uvs[a], uvs[b], uvs[c]};
}

/// Barycentric interpolation. `weights` are those of the second and third vertices.
template <class T>
T between_corners(const std::array<T, 3>& values, Vector2<float> weights) {
    return values[0] + (values[1] - values[0]) * weights.x + (values[2] - values[0]) * weights.y;
}

}  // namespace glimt
