#pragma once

#include <glimt/inspect/contestant.h>
#include <glimt/render/stage.h>

#include <optional>
#include <vector>

namespace glimt {

/// A ray on which an accelerator and the oracle disagree, in the scene's own coordinates.
struct Disagreement {
    Ray<double> ray;
    double t_max = 0;
    /// Where each found its hit, if it did.
    std::optional<double> oracle_t, found_t;
};

/// How one accelerator did on one kind of ray.
struct CheckRow {
    Contestant contestant;
    std::string_view ray_kind;
    size_t rays = 0;
    /// Another primitive at the same place, to within rounding: on a shared edge, say.
    size_t ties = 0;
    /// The ray passed a surface that the oracle hit; it hit one that the oracle did not.
    size_t leaks = 0, false_hits = 0;
    /// The first few leaks and false hits.
    std::vector<Disagreement> examples{};
};

struct CheckOptions {
    /// Of each kind. If empty, as many as the oracle can answer in a few seconds.
    std::optional<size_t> rays;
    /// Hides some primitives from our BVH, to show that the check can fail.
    bool plant_fault = false;
};

/// Holds every accelerator's nearest hits and shadow answers against brute force.
[[nodiscard]] std::vector<CheckRow> check_accelerators(const Stage& stage, const CheckOptions& options);

/// Embree promises no watertightness, so only our BVH's leaks and false hits are errors.
[[nodiscard]] bool is_error(const CheckRow& row);

}  // namespace glimt
