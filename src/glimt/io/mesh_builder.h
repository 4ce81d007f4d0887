#pragma once

#include <glimt/scene/shape.h>

#include <span>

namespace glimt {

/// Fills the mesh's `positions` and `offset` from points within the range of `float`.
/// The offset stays zero unless the points lie far from the origin for their extent.
void set_positions(Mesh& mesh, std::span<const Point<double>> points);

}  // namespace glimt
