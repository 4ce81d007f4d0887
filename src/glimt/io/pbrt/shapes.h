#pragma once

#include <glimt/io/pbrt/meshes.h>

#include <optional>

namespace glimt::pbrt {

/// A `Shape` statement's shape; nothing, after a warning, if it has no area.
[[nodiscard]] std::optional<FacetedShape> read_shape(Draft& draft, Statement& statement);

}  // namespace glimt::pbrt
