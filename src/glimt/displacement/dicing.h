#pragma once

#include <glimt/scene/shape.h>

#include <functional>
#include <span>

namespace glimt {

/// The meshes of one object, which have the same offset, and have normals.
struct WeldedMeshes {
    std::vector<Mesh*> meshes;
    /// For each vertex of each, a number that all those in the same place share.
    std::vector<std::vector<uint32_t>> places;
    uint32_t place_count = 0;
};

[[nodiscard]] WeldedMeshes weld(std::vector<Mesh*> meshes);

/// The edge from a triangle's `corner` to its next.
struct HalfEdge {
    uint32_t mesh, triangle, corner;
};

/// Halves the edges that any of their triangles `wants` halved, and the new ones likewise, until none does. All
/// triangles at an edge are cut there, also across seams and between meshes, so no crack can open. It gives up, and
/// says no, if it would add more than `most` triangles. `wants` is called from many threads.
[[nodiscard]] bool dice(WeldedMeshes& welded, const std::function<bool(HalfEdge)>& wants, size_t most);

}  // namespace glimt
