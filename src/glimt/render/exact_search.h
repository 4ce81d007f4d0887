#pragma once

#include <glimt/render/ray_caster.h>

namespace glimt {

/// The oracle for queries: tries every triangle by exact arithmetic, and every other shape in `double`. Of equal hits
/// it gives the first. `query` is the ray in `float`, for the alpha test.
[[nodiscard]] std::optional<ExactHit> search_exactly(const Scene& scene, const CompiledScene& compiled,
                                                     const RayRange& range, const Query<float>& query, HitRules rules);

}  // namespace glimt
