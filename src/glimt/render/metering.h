#pragma once

#include <glimt/render/renderer.h>

namespace glimt {

/// Sets the exposure of a model that has lamps or strong emitters of its own, from small renders of the whole frame.
/// It does not depend on the crop, the seed, the sample count, the depth or the moment of an animation. `renderer` is
/// that of the scene; both are otherwise left as they were.
void expose_automatically(Scene& scene, Renderer& renderer);

}  // namespace glimt
