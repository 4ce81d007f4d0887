#pragma once

// The solids and the medium that each light lies in.

#include <glimt/integrator/kernel.h>

namespace glimt {

struct LightPlace {
    /// Just in front of the light.
    Point<float> position;
    /// Of an emissive shape.
    uint32_t material = none;
};

/// Sets `sources.media`, and each light's index into it. The lights after those with places are distant.
void find_light_media(LightSources& sources, const World& world, std::span<const LightPlace> places);

}  // namespace glimt
