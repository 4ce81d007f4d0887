#pragma once

#include <glimt/base/error.h>
#include <glimt/scene/texture.h>

#include <span>
#include <vector>

namespace glimt {

/// The most textures that one look-up may visit. Without it, a few lines that each name the last one twice never end.
inline constexpr size_t texture_visit_limit = 1000;

/// The indices of the textures that `texture` names, each as often as it does.
[[nodiscard]] std::vector<uint32_t> inputs_of(const Texture& texture);

/// How it finds its two coordinates; null if it has none.
[[nodiscard]] const Mapping* mapping_of(const Texture& texture);

/// Throws `Error` at `at` if the paint is above `texture_visit_limit`.
void check_visits(std::span<const Texture> textures, const Paint& paint, const Location& at);

}  // namespace glimt
