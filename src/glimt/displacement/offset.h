#pragma once

#include <glimt/displacement/dicing.h>
#include <glimt/math/frame.h>

namespace glimt {

/// Gives every vertex a unit normal on its triangles' front. Triangles that had none get their own, and so stay flat.
void complete_normals(Mesh& mesh);

/// Moves the vertices along their normals by the heights that they have in each mesh, measured after `axes`. All in one
/// place move alike: by their mean height, to the mitre of their normals. Normals turn as the surface does.
void offset_meshes(const WeldedMeshes& welded, std::span<const std::vector<float>> heights, const Basis<double>& axes);

}  // namespace glimt
