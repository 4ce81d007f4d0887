#pragma once

#include <glimt/io/scene_builder.h>

#include <array>
#include <span>

namespace glimt {

/// As in `Mesh::colors`.
using VertexColor = std::array<float, 4>;

/// Fractions run from 0 to 1, and codes have 8 or 16 bits.
enum class ColorCoding : uint8_t { LinearFractions, SrgbFractions, SrgbCodes };

/// Converts a file's vertex colours to linear and opaque. If any value is above 2 they are sRGB codes, whatever
/// `coding` says. An alpha of 0 marks a missing colour, which becomes white.
void decode_colors(std::span<VertexColor> colors, ColorCoding coding);

/// For a mesh whose file gives it no material: diffuse, in its vertex colours if it has any.
[[nodiscard]] uint32_t add_plain_material(bool has_colors, SceneBuilder& builder);

}  // namespace glimt
