#pragma once

#include <glimt/scene/shape.h>

namespace glimt {

/// -1 to 1 in x and y, facing +z. u runs from 0 to 1 along x, and v along y.
[[nodiscard]] Mesh unit_quad();

/// -1 to 1, facing out. Each face shows a whole texture, unmirrored, and upright on the four sides about y.
[[nodiscard]] Mesh unit_box();

}  // namespace glimt
