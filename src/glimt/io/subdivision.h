#pragma once

#include <glimt/base/error.h>
#include <glimt/scene/shape.h>

namespace glimt {

/// Splits each triangle in four, `levels` times, by Loop's rules as pbrt has them, and puts the vertices on the limit
/// surface with its normals. Only shared indices join triangles. `uvs` and `colors` are interpolated linearly.
/// Throws `Error` at `at` if the result would be too large.
[[nodiscard]] Mesh subdivide(Mesh mesh, int levels, const Location& at);

}  // namespace glimt
