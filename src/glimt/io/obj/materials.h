#pragma once

#include <glimt/io/obj/contents.h>
#include <glimt/io/scene_builder.h>

#include <span>
#include <vector>

namespace glimt::obj {

/// Adds the materials of these `names` from the MTL `libraries` to the scene, and gives their indices.
/// MTL's bumps have no unit, so their height follows `model_size`.
[[nodiscard]] std::vector<uint32_t> add_materials(std::span<const Mention> libraries, std::span<const Mention> names,
                                                  double model_size, SceneBuilder& builder, const Warn& warn);

}  // namespace glimt::obj
