#pragma once

#include <glimt/math/frame.h>
#include <glimt/scene/shape.h>

#include <span>
#include <vector>

namespace glimt {

struct PlacedMesh {
    const Mesh* mesh = nullptr;
    Frame<double> placement{};
    bool is_glass = false;
};

/// For each triangle of each mesh, whether it is glass that bounds a solid. Triangles are connected where their corners
/// coincide, whatever their meshes and indices. Glass bounds a solid if its connected component, of glass alone or with
/// the other meshes, has a volume and only small holes, or lies back to back with another like it.
[[nodiscard]] std::vector<std::vector<bool>> find_solid_glass(std::span<const PlacedMesh> meshes);

}  // namespace glimt
