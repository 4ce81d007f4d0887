#pragma once

#include <glimt/scene/scene.h>

#include <functional>

namespace glimt {

/// The studio's shadow must end before the frame does, so that a picture shows no border on a page. It fades over the
/// ground in the camera's `tight_view`, which does not depend on the frame. This gives the share that is kept at an
/// image point. It is empty without the studio's ground and the automatic camera.
[[nodiscard]] std::function<double(Vector2<double>)> shadow_fade(const Scene& scene);

}  // namespace glimt
