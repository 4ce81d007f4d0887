#pragma once

#include <glimt/io/obj/contents.h>
#include <glimt/io/scene_builder.h>

#include <filesystem>
#include <vector>

namespace glimt::obj {

/// Adds the materials that the OBJ file at `path` uses to the scene, and gives their indices.
[[nodiscard]] std::vector<uint32_t> add_materials(const Contents& contents, const std::filesystem::path& path,
                                                  SceneBuilder& builder, const Warn& warn);

}  // namespace glimt::obj
