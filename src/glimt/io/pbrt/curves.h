#pragma once

#include <glimt/io/pbrt/statement.h>
#include <glimt/scene/shape.h>

namespace glimt::pbrt {

/// `Shape "curve"` as triangles: a strip for a ribbon, and else a tube of the same mean width.
[[nodiscard]] Mesh read_curve(Statement& statement);

/// Adds the triangles of one curve to those of others.
void append_curve(Mesh& curves, const Mesh& curve);

}  // namespace glimt::pbrt
