#pragma once

#include <glimt/camera/framing.h>

namespace glimt {

/// A camera that shows all of the scene from every side of a turntable, whose axis goes through its `target`.
[[nodiscard]] Camera frame_all_round(const Scene& scene, Viewpoint viewpoint);

/// Takes the first camera once round the up axis in that time: the axis through its target, or else through the middle
/// of the scene. Environments that go along stay the same to it, as if the scene itself were turning.
void add_turntable(Scene& scene, double seconds, bool takes_environments_along);

}  // namespace glimt
