#pragma once

#include <glimt/scene/scene.h>

namespace glimt {

/// The colour behind a model in the studio: nearly white, or grey if the model is mostly white itself.
[[nodiscard]] Rgb<float> backdrop_for(const Scene& scene);

}  // namespace glimt
