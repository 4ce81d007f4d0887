#pragma once

#include <glimt/integrator/medium_stack.h>
#include <glimt/render/stage.h>

namespace glimt {

/// Flags the instances whose materials have interiors, and measures them.
[[nodiscard]] Solids find_solids(const Scene& scene, const Materials& materials, Stage& stage);

}  // namespace glimt
