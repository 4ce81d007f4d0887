#pragma once

#include <glimt/math/vector.h>

#include <array>
#include <cstdint>
#include <variant>
#include <vector>

namespace glimt {

/// A vertex tangent, the x axis of a normal map. The bitangent is `sign` times cross(normal, direction).
struct Tangent {
    Vector<float> direction{};
    float sign = 1;
};

/// Indexed triangles. Loaders guarantee finite numbers and indices in range.
/// A triangle's front is the side of (p1 - p0) x (p2 - p0).
struct Mesh {
    /// Added to every position. It is zero unless the mesh lies so far from the origin that floats would lose detail.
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

template <class F>
struct CurvePoint {
    Point<F> position;
    F radius;
};

/// Round tubes. A segment is the convex hull of the spheres at two points in a row, and has the index of the first. A
/// strand's surface is that of the union of its segments. Loaders guarantee finite numbers and no negative radius.
struct Curves {
    std::vector<CurvePoint<float>> points{};
    /// For each point. It rises along a strand, and is 0 at its first point alone. v is 0.5 everywhere.
    std::vector<float> us{};
    /// As `Mesh::colors`.
    std::vector<std::array<float, 4>> colors{};
};

// The quadrics lie about the z axis, and sweep `degrees` round it from +x towards +y, as u runs from 0 to 1. Loaders
// guarantee that each has some area.

/// About the origin, facing out, and cut off at two heights. v runs from the lower to the upper, evenly in latitude.
struct ExactSphere {
    double radius = 1;
    double z_min = -infinity<double>, z_max = infinity<double>;
    double degrees = 360;
};

/// At z = `height`, facing +z. v runs from the rim to the hole.
struct ExactDisk {
    double radius = 1, inner_radius = 0;
    double height = 0;
    double degrees = 360;
};

/// Open at both ends, facing out. v runs from `z_min` to `z_max`.
struct ExactCylinder {
    double radius = 1;
    double z_min = -1, z_max = 1;
    double degrees = 360;
};

/// z = 0 without bounds, facing +z. (u, v) is (x, y).
struct UnboundedPlane {};

using Shape = std::variant<Mesh, ExactSphere, ExactDisk, ExactCylinder, UnboundedPlane, Curves>;

}  // namespace glimt
