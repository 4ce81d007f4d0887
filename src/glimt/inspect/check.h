#pragma once

#include <glimt/inspect/grading.h>
#include <glimt/inspect/hard_rays.h>
#include <glimt/render/compiled_scene.h>

namespace glimt {

/// Grades every accelerator's closest hits and occlusion results. `plant_fault` hides some primitives from our BVH, to
/// show that the check can fail.
[[nodiscard]] std::vector<CheckRow> check_accelerators(const CompiledScene& compiled, std::span<const RaySet> sets,
                                                       bool plant_fault);

/// As many rays of each kind as the oracle takes a few seconds for.
[[nodiscard]] size_t usual_ray_count(const Primitives& primitives);

}  // namespace glimt
