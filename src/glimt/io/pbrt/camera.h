#pragma once

#include <glimt/io/pbrt/draft.h>

namespace glimt::pbrt {

/// Makes a `Camera` statement's camera the scene's only one. `placement` maps pbrt's camera space to the world.
void set_camera(Draft& draft, Statement& statement, const Frame<double>& placement);

}  // namespace glimt::pbrt
