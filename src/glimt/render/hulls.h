#pragma once

// Models that were made for a rasteriser wrap things in single-sided meshes that face in: the inverted hull of an
// outline, a sky dome, a room to look into. Those would keep all light from what is in them. So light comes in through
// their backs, and their fronts reflect none in its place. The fronts still cast shadows outside.

#include <glimt/render/stage.h>

namespace glimt {

/// Flags as a `hull` each such mesh that the first camera looks into through its back, if there is a light outside it.
/// Only the camera sees its front. An unlit one that is not seen so is a `dome`, which mirrors show too.
void find_hulls(const Scene& scene, Stage& stage);

}  // namespace glimt
