#pragma once

#include <glimt/inspect/backend.h>
#include <glimt/render/compiled_scene.h>

#include <optional>
#include <vector>

namespace glimt {

/// A ray on which an accelerator and brute force (the oracle) disagree, in the scene's own coordinates.
struct Disagreement {
    Ray<double> ray;
    double t_max = 0;
    /// Where each found its hit, if it did.
    std::optional<double> oracle_t, found_t;
};

/// How one accelerator did on one kind of ray.
struct CheckRow {
    Backend backend;
    std::string_view ray_kind;
    size_t rays = 0;
    /// Hits on another primitive at the same point, to within rounding, as on a shared edge.
    size_t ties = 0;
    /// A leak misses a surface that brute force hit. A false hit is one that brute force did not find.
    size_t leaks = 0, false_hits = 0;
    /// The first few leaks and false hits.
    std::vector<Disagreement> examples{};
};

struct CheckOptions {
    /// The number of rays of each kind. If empty, as many as brute force can trace in a few seconds.
    std::optional<size_t> rays;
    /// Hides some primitives from our BVH, to show that the check can fail.
    bool plant_fault = false;
};

/// Compares every accelerator's closest hits and occlusion results with brute force.
[[nodiscard]] std::vector<CheckRow> check_accelerators(const CompiledScene& compiled, const CheckOptions& options);

/// Embree promises no watertightness, so only our BVH's leaks and false hits are errors.
[[nodiscard]] bool is_error(const CheckRow& row);

}  // namespace glimt
