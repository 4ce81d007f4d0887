#pragma once

#include <glimt/io/pbrt/draft.h>
#include <glimt/io/pbrt/patches.h>

#include <optional>

namespace glimt::pbrt {

struct FacetedShape {
    Shape shape{};
    Facets facets{};
};

/// A `Shape` statement's shape; nothing, after a warning, if it has no area.
[[nodiscard]] std::optional<FacetedShape> read_shape(Draft& draft, Statement& statement);

}  // namespace glimt::pbrt
