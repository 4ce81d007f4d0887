#pragma once

#include <glimt/scene/shape.h>

#include <span>

namespace glimt {

/// An attribute of a polygon mesh: no values, one for each point, or one for each corner of its faces.
struct Primvar {
    std::vector<Vector<float>> values{};
    bool is_per_corner = false;
};

struct PolygonMesh {
    static constexpr int32_t hole = -1;

    std::vector<Point<double>> points{};
    /// Where each face's corners begin in `indices`, and then where the last one's end.
    std::vector<uint32_t> starts{0};
    /// The point at each corner.
    std::vector<uint32_t> indices{};
    /// For each face, the number of its material, or `hole`. Empty if all are 0.
    std::vector<int32_t> subsets{};
    Primvar normals{}, colors{};
    /// In x and y.
    std::vector<Primvar> uvs{};
};

/// The primvar must have values.
[[nodiscard]] inline Vector<float> value_at(const PolygonMesh& mesh, const Primvar& primvar, uint32_t corner) {
    return primvar.values[primvar.is_per_corner ? corner : mesh.indices[corner]];
}

struct Triangulation {
    Mesh mesh{};
    /// For each vertex, one of the polygons' corners that it stands for.
    std::vector<uint32_t> corners{};
};

/// Whether a point is finite and within the limits.
[[nodiscard]] bool is_usable(Point<double> point);

/// The triangles of each of `count` subsets. Faces with a point that is not usable are left out.
[[nodiscard]] std::vector<Triangulation> triangulate(const PolygonMesh& polygons, size_t count);

}  // namespace glimt
