#pragma once

#include <glimt/scene/quadric.h>
#include <glimt/scene/scene.h>

#include <span>

namespace glimt {

struct WorldMesh {
    std::vector<Point<double>> positions;
    std::vector<std::array<uint32_t, 3>> triangles;
};

/// The objects' triangles in the world, in the order and with the corners that queries number. Round shapes are
/// tessellated. Throws `Error` for an unbounded plane.
[[nodiscard]] WorldMesh world_mesh(const Scene& scene, std::span<const Object> objects);

/// Triangles between points of a quadric that are even in u and v. Those at a pole have no area.
struct QuadricGrid {
    std::vector<Point<double>> positions;
    std::vector<Vector2<double>> uvs;
    std::vector<std::array<uint32_t, 3>> triangles;
};

[[nodiscard]] QuadricGrid grid_of(const Quadric& quadric);

}  // namespace glimt
