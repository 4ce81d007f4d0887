#pragma once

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

}  // namespace glimt
