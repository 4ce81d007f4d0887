#pragma once

#include <glimt/render/renderer.h>

namespace glimt {

/// Auto exposure for a model with its own lights or strong emitters, metered from small renders of the whole frame. It
/// does not depend on the crop, the seed, the sample count, the depth or the animation time. `renderer` must be that of
/// the scene; both are otherwise left as they were. An environment without a sun is one of those lights only if it
/// `counts_environment`.
void expose_automatically(Scene& scene, Renderer& renderer, bool counts_environment);

}  // namespace glimt
