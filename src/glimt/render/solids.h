#pragma once

#include <glimt/integrator/medium_stack.h>
#include <glimt/render/compiled_scene.h>

namespace glimt {

/// Finds the instances that go on the medium stack, flags them as `solid`, and measures their volumes.
/// `media` is `PlacedMedia::of_instance`.
[[nodiscard]] Solids find_solids(const Scene& scene, const Materials& materials, std::span<const uint32_t> media,
                                 CompiledScene& compiled);

}  // namespace glimt
