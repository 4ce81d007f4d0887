#pragma once

// The shapes that become triangles. Each is wound to face as in pbrt.

#include <glimt/io/pbrt/draft.h>
#include <glimt/io/pbrt/patches.h>

namespace glimt::pbrt {

struct FacetedShape {
    Shape shape{};
    Facets facets{};
};

[[nodiscard]] Mesh read_triangle_mesh(Statement& statement);
[[nodiscard]] Mesh read_subdivision(Statement& statement);
[[nodiscard]] FacetedShape read_bilinear_mesh(Statement& statement);
[[nodiscard]] FacetedShape read_ply_mesh(Draft& draft, Statement& statement);

/// The index in the scene of a "plymesh", which is empty until the task queue is finished. A file that is named again
/// becomes an instance, unless it is displaced.
[[nodiscard]] uint32_t request_ply_mesh(Draft& draft, Statement& statement, const Basis<double>& axes);

/// Bakes a singular transform into a mesh, dropping its normals. Returns whether any area is left.
[[nodiscard]] bool flatten(Mesh& mesh, const Frame<double>& transform, const Location& at);

}  // namespace glimt::pbrt
