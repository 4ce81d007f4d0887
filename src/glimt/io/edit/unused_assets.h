#pragma once

#include <glimt/io/json/outline.h>

#include <span>

namespace glimt::json {

/// For a part whose material is still in use.
inline constexpr uint32_t no_material = UINT32_MAX;

/// Frees the shapes of parts that the scene no longer has, unless others use them, and with a model's last shape its
/// materials and textures. No index changes: they leave blanks, of which those at the end of a list are dropped.
void release_assets(Scene& scene, Outline& outline, std::span<const Part> removed);

}  // namespace glimt::json
