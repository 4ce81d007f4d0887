#pragma once

#include <glimt/io/pbrt/draft.h>

namespace glimt::pbrt {

/// `Texture "NAME" "float|spectrum" "KIND"`. `transform` places it in the world.
void define_texture(Draft& draft, Statement& statement, const Frame<double>& transform);

/// A material's "string normalmap".
[[nodiscard]] std::optional<NormalMap> normal_map(Draft& draft, Statement& statement);

/// A parameter that is a number or names a float texture. It may be negative.
[[nodiscard]] ShaderParam float_param(Draft& draft, Parameters& parameters, std::string_view name, float fallback);

/// A parameter that is a colour or names a spectrum texture.
[[nodiscard]] ShaderParam spectrum_param(Draft& draft, Parameters& parameters, std::string_view name,
                                         Rgb<float> fallback);

}  // namespace glimt::pbrt
