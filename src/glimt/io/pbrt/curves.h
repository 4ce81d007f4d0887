#pragma once

#include <glimt/io/pbrt/statement.h>
#include <glimt/scene/shape.h>

namespace glimt::pbrt {

/// A "ribbon" is a mesh, and the other types are round `Curves`.
[[nodiscard]] Shape read_curve(Statement& statement);

/// Both must be of the same kind.
void append_curve(Shape& curves, const Shape& curve, const Location& at);

}  // namespace glimt::pbrt
