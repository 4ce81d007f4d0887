#pragma once

#include <glimt/base/error.h>
#include <glimt/scene/scene.h>

namespace glimt::pbrt {

struct Displacement {
    /// Along the normal, in the mesh's own units.
    ShaderParam height{};
    /// No edge stays longer than this under `axes`.
    double edge_length = 1;
    Basis<double> axes{};
    Location location{};
};

/// Halves the mesh's long edges, moves its vertices and gives them new normals. The scene's images must have loaded.
void displace(Mesh& mesh, const Displacement& displacement, Scene& scene, const Warn& warn);

}  // namespace glimt::pbrt
