#pragma once

#include <glimt/base/error.h>
#include <glimt/scene/material.h>

#include <functional>
#include <span>
#include <vector>

namespace glimt {

/// The most texture nodes that one look-up may visit. Nodes that each use the last one twice cost exponential time.
inline constexpr size_t texture_visit_limit = 1000;

/// It gets a texture's index, which it may change, and whether that texture can affect the picture.
using TextureVisitor = std::function<void(uint32_t& index, bool has_effect)>;

/// These visit the textures that are named directly: not the inputs of those, nor those of a mix's parts.
void for_each_texture(Texture& texture, const TextureVisitor& visit);
void for_each_texture(Material& material, const TextureVisitor& visit);

/// The indices of a texture's input textures, with repeats.
[[nodiscard]] std::vector<uint32_t> inputs_of(Texture texture);

/// A texture, if there is one, and all that it is made of, each once.
[[nodiscard]] std::vector<uint32_t> textures_below(std::span<const Texture> textures, std::optional<uint32_t> root);

/// The texture of the tile at those mapped coordinates. A tile also has its far edges, if no other does.
[[nodiscard]] std::optional<uint32_t> tile_at(const UdimTexture& udim, Vector2<float> st);

/// A texture's 2D mapping; null if it has none.
[[nodiscard]] const Mapping* mapping_of(const Texture& texture);

/// Throws `Error` at `at` if a look-up would visit more than `texture_visit_limit` nodes.
void check_visits(std::span<const Texture> textures, const ShaderParam& param, const Location& at);

}  // namespace glimt
