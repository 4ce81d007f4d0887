#pragma once

#include <glimt/scene/shape.h>

#include <limits>
#include <span>

namespace glimt::pbrt {

/// The indices of a bilinear patch's corners at (0, 0), (1, 0), (0, 1) and (1, 1).
using Patch = std::array<uint32_t, 4>;

/// How a mesh's triangles group into pbrt's shapes: the first ones are a shape each, and the rest form patches.
struct Facets {
    size_t lone_triangles = std::numeric_limits<size_t>::max();
    size_t per_patch = 2;
};

/// Adds the patches to the mesh whose vertices they name, each as the same grid, so that no cracks open between them.
/// A parallelogram takes two triangles. With `makes_uvs`, a mesh that has none gets each patch's own coordinates.
Facets add_patches(Mesh& mesh, std::span<const Patch> patches, bool makes_uvs);

}  // namespace glimt::pbrt
