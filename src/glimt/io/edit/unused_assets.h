#pragma once

#include <glimt/io/json/outline.h>

#include <span>

namespace glimt::json {

/// For a part whose material is still in use.
inline constexpr uint32_t no_material = UINT32_MAX;

/// Frees the shapes of parts that the scene no longer has, unless others use them; with a model's last shape, its
/// materials; and then whatever only those used. Shapes, materials and animated nodes leave blanks.
void release_assets(Scene& scene, Outline& outline, std::span<const Part> removed);

/// Takes out those that no material uses, and renumbers the others.
void drop_unused_textures_and_media(Scene& scene, Outline& outline);

}  // namespace glimt::json
