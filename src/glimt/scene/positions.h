#pragma once

#include <glimt/geometry/box.h>
#include <glimt/scene/shape.h>

#include <span>

namespace glimt {

[[nodiscard]] Box<double> bounds_of(std::span<const Point<double>> points);

/// Fills the mesh's `positions` and `offset` from points within the range of `float`.
/// The offset stays zero unless the points lie far from the origin for their extent.
void set_positions(Mesh& mesh, std::span<const Point<double>> points);

}  // namespace glimt
