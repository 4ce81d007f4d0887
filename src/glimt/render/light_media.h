#pragma once

#include <glimt/integrator/kernel.h>

namespace glimt {

/// Finds the solids and the medium that each light lies in: `sources.media`, and each light's index into it. A light
/// that is partly in another, or for part of the time, is given no chance to emit. `instances` has that of each light
/// at a finite distance, or `none`.
void find_light_media(LightSources& sources, const World& world, std::span<const uint32_t> instances);

}  // namespace glimt
