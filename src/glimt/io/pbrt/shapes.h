#pragma once

#include <glimt/io/pbrt/draft.h>

#include <optional>

namespace glimt::pbrt {

/// The index in the scene of a `Shape` statement's shape; nothing, after a warning, if its kind is not supported.
/// A mesh's triangles are wound to face as in pbrt, but one from a file is empty until the backlog is finished.
[[nodiscard]] std::optional<uint32_t> read_shape(Draft& draft, Statement& statement);

}  // namespace glimt::pbrt
