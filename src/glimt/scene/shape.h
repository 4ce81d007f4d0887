#pragma once

#include <glimt/math/vector.h>

#include <array>
#include <cstdint>
#include <variant>
#include <vector>

namespace glimt {

/// A normal map's x axis. Its y axis is `sign` times the normal crossed with this.
struct Tangent {
    Vector<float> direction{};
    float sign = 1;
};

/// Indexed triangles. Loaders guarantee finite numbers and indices in range.
/// A triangle's front is the side of (p1 - p0) x (p2 - p0).
struct Mesh {
    /// Added to every position. It is zero unless the mesh lies so far from the origin that floats would blur it.
    Vector<double> offset{};
    std::vector<Point<float>> positions{};
    /// None, or one for each position, of any length. Where one is zero the triangle's own normal is used.
    std::vector<Normal<float>> normals{};
    /// None, or one for each position; v runs up from the bottom of an image.
    /// Without them a triangle's corners have (0, 0), (1, 0) and (1, 1).
    std::vector<Vector2<float>> uvs{};
    std::vector<std::array<uint32_t, 3>> triangles{};
    /// Further sets like `uvs`, each with one for each position.
    std::vector<std::vector<Vector2<float>>> more_uvs{};
    /// None, or one for each position: linear red, green, blue and alpha.
    std::vector<std::array<float, 4>> colors{};
    /// None, or one for each position.
    std::vector<Tangent> tangents{};
};

/// Exact, about the origin, facing out. u runs once round the z axis from +x towards +y; v from -z to +z.
struct ExactSphere {
    double radius = 1;
};

/// z = 0 without bounds, facing +z. (u, v) is (x, y).
struct UnboundedPlane {};

using Shape = std::variant<Mesh, ExactSphere, UnboundedPlane>;

}  // namespace glimt
