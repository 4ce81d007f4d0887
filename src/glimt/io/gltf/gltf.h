#pragma once

#include <glimt/io/model.h>

namespace glimt {

/// One scene of a .gltf or .glb file, in its default pose. Each node that has a mesh is an object.
[[nodiscard]] Model read_gltf(const std::filesystem::path& path, std::string bytes, const ModelOptions& options,
                              SceneBuilder& builder, const Warn& warn);

}  // namespace glimt
