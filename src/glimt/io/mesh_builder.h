#pragma once

#include <glimt/base/error.h>
#include <glimt/scene/positions.h>

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

namespace glimt {

/// The most corners that a face may have. Triangulation is quadratic in them.
inline constexpr size_t corner_limit = 1 << 16;
[[nodiscard]] Error too_many_corners(const Location& at);

/// A warning for the first vertex that is not finite.
[[nodiscard]] Message bad_vertex(const Location& at, const std::string& vertex = "a vertex");
/// The error for a mesh in which every face has such a vertex.
[[nodiscard]] Error no_finite_faces(const Location& at);

/// Moves unreferenced points onto a referenced one, so that they cannot shift the mesh's offset and cost precision.
void gather_unused(std::span<Point<double>> points, auto&& indices) {
    std::vector<bool> is_used(points.size());
    for (const auto index : indices) is_used[static_cast<size_t>(index)] = true;
    const auto first = static_cast<size_t>(std::ranges::find(is_used, true) - is_used.begin());
    for (size_t i = 0; i < points.size() && first < points.size(); ++i) {
        if (!is_used[i]) points[i] = points[first];
    }
}

/// Triangulates polygons, which may be concave.
class PolygonSplitter {
  public:
    explicit PolygonSplitter(Mesh& mesh) : mesh_(mesh) {}

    /// Adds the next corner: a vertex of the mesh, and its position in double precision.
    void add_corner(uint32_t vertex, Point<double> position) {
        vertices_.push_back(vertex);
        outline_.push_back(position);
    }
    /// Adds the polygon's triangles to the mesh, and begins another.
    void close();

  private:
    Mesh& mesh_;
    std::vector<uint32_t> vertices_;
    std::vector<Point<double>> outline_;
};

/// Appends a vertex of `from`, with all that it carries, to `to`, which may be the same mesh. Gives its index there.
uint32_t copy_vertex(const Mesh& from, uint32_t vertex, Mesh& to);

/// A mesh for each number below `count`, of the triangles that have that number.
[[nodiscard]] std::vector<Mesh> split_mesh(const Mesh& mesh, std::span<const uint32_t> numbers, size_t count);

/// Duplicates vertices whose corners differ in an attribute.
template <class T>
class VertexSplitter {
  public:
    VertexSplitter(Mesh& mesh, std::vector<T>& attribute) : mesh_(mesh), attribute_(attribute) {
        attribute.resize(mesh.positions.size());
    }

    /// Returns `vertex` for the first value that it is given, and a copy of it for each other value.
    [[nodiscard]] uint32_t vertex_with(uint32_t vertex, const T& value) {
        constexpr int most_probes = 16;  // Bounds the search at a cone's tip. A duplicate vertex does no harm.
        next_.resize(mesh_.positions.size(), unused);
        if (next_[vertex] == unused) {
            attribute_[vertex] = value;
            return next_[vertex] = vertex;
        }
        uint32_t candidate = vertex;
        for (int tries = 0; tries < most_probes; ++tries) {
            if (attribute_[candidate] == value) return candidate;
            candidate = next_[candidate];
            if (candidate == vertex) break;
        }
        const uint32_t copy = copy_vertex(mesh_, vertex, mesh_);
        attribute_[copy] = value;
        next_.push_back(std::exchange(next_[vertex], copy));
        return copy;
    }

  private:
    static constexpr uint32_t unused = std::numeric_limits<uint32_t>::max();

    Mesh& mesh_;
    std::vector<T>& attribute_;
    /// Links each vertex and its copies in a ring.
    std::vector<uint32_t> next_;
};

}  // namespace glimt
