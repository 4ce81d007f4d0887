#pragma once

#include <glimt/io/model.h>

namespace glimt {

/// `read_model` for Wavefront OBJ, with its MTL files and textures (docs/models.md). Gives at least one object.
[[nodiscard]] Model read_obj(const std::filesystem::path& path, std::string bytes, const ModelOptions& options,
                             SceneBuilder& builder, const Warn& warn);

}  // namespace glimt
