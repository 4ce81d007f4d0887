#pragma once

#include <glimt/integrator/medium_stack.h>
#include <glimt/render/compiled_scene.h>

namespace glimt {

/// Finds the instances that go on the medium stack, flags them as `solid`, and measures their volumes.
[[nodiscard]] Solids find_solids(const Scene& scene, const Materials& materials, CompiledScene& compiled);

}  // namespace glimt
