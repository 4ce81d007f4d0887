#pragma once

#include <glimt/io/pbrt/draft.h>

namespace glimt::pbrt {

/// What `AreaLightSource` adds to the material of each shape that follows it.
struct AreaLight {
    ShaderParam radiance{};
    bool two_sided = false;
    /// If so, the radiance is that of a shape of area 1.
    bool has_power = false;
};

[[nodiscard]] AreaLight read_area_light(Draft& draft, Statement& statement);

/// Adds a `LightSource` to the scene.
void add_light(Draft& draft, Statement& statement, const Frame<double>& placement);

}  // namespace glimt::pbrt
