#pragma once

#include <glimt/io/scene_builder.h>

#include <array>
#include <span>

namespace glimt {

/// As in `Mesh::colors`.
using VertexColor = std::array<float, 4>;

/// Makes colours as a file wrote them linear and opaque. Fractions of 1 are linear already. `whole_numbers`, and any
/// colours that reach above 2, are sRGB codes of 8 or 16 bits. A colour with an alpha of 0 is absent, and becomes
/// white.
void decode_colors(std::span<VertexColor> colors, bool whole_numbers);

/// For a mesh whose file gives it no material: diffuse, in its vertex colours if it has any.
[[nodiscard]] uint32_t add_plain_material(bool has_colors, SceneBuilder& builder);

}  // namespace glimt
