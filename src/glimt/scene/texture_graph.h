#pragma once

#include <glimt/base/error.h>
#include <glimt/scene/texture.h>

#include <span>
#include <vector>

namespace glimt {

/// The most texture nodes that one look-up may visit. Nodes that each use the last one twice cost exponential time.
inline constexpr size_t texture_visit_limit = 1000;

/// The indices of a texture's input textures, with repeats.
[[nodiscard]] std::vector<uint32_t> inputs_of(const Texture& texture);

/// A texture's 2D mapping; null if it has none.
[[nodiscard]] const Mapping* mapping_of(const Texture& texture);

/// Throws `Error` at `at` if a look-up would visit more than `texture_visit_limit` nodes.
void check_visits(std::span<const Texture> textures, const ShaderParam& param, const Location& at);

}  // namespace glimt
