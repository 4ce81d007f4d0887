#pragma once

#include <glimt/base/error.h>
#include <glimt/scene/shape.h>

#include <filesystem>

namespace glimt {

/// The faces of a text or binary PLY file as triangles, with its normals and texture coordinates. Throws `Error`.
[[nodiscard]] Mesh read_ply(const std::filesystem::path& path, const Warn& warn);

}  // namespace glimt
