#pragma once

#include <glimt/camera/framing.h>

namespace glimt {

/// A camera that shows all of the scene from every side of a turntable, whose axis goes through its `target`.
[[nodiscard]] Camera frame_all_round(const Scene& scene, Viewpoint viewpoint);

/// Animates the first camera once round the up axis in `seconds`, about its target or else the scene's centre. If the
/// environment lights turn with it, the scene itself appears to turn.
void add_turntable(Scene& scene, double seconds, bool takes_environments_along);

}  // namespace glimt
