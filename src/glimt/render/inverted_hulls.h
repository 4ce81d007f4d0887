#pragma once

// Models made for a rasteriser wrap things in single-sided meshes that face in: the inverted hull of an outline, a sky
// dome, a room to look into. A path tracer would leave their insides black. So light passes in through their backs, and
// their fronts reflect none. The fronts still cast shadows outside.

#include <glimt/render/compiled_scene.h>

namespace glimt {

/// Flags as `hull` each such mesh that the first camera looks into from behind, if there is a light outside it. Only
/// the camera sees a hull's front. Other such meshes are flagged `dome` if unlit, and show in mirrors too.
void find_inverted_hulls(const Scene& scene, CompiledScene& compiled);

}  // namespace glimt
