#pragma once

#include <glimt/render/light_tracer.h>

namespace glimt {

/// Plans light paths from pilots: small light passes with all techniques, and training paths that merge with them.
class LightTrainer {
  public:
    /// How many paths from each end a pilot has: to see whether light paths are needed, and once they are.
    struct PilotSizes {
        uint32_t trial, full;
    };

    /// What a plan is made for.
    struct Task {
        const Renderer& renderer;
        /// The first sample that it serves.
        int sample;
        bool may_be_global, has_irradiance_cache;
        const Cancellation& is_cancelled;
    };

    explicit LightTrainer(bool is_unbiased = false) { plan_.merges = !is_unbiased; }

    /// Makes the plan, on the workers of the calling thread's arena, and gives its rays. If it is cancelled, the
    /// trainer is of no more use.
    uint64_t train(const Task& task, PilotSizes sizes);

    [[nodiscard]] const LightPlan& plan() const { return plan_; }

  private:
    /// Says whether light paths are worth their cost.
    bool run_pilot(const Task& task, uint32_t paths, uint64_t& rays);
    void fit_emission();

    LightPlan plan_;
    /// From all pilots so far.
    std::vector<WeightedHit> hits_;
    uint32_t pilots_ = 0;
    bool is_worthwhile_ = false, is_aimed_ = false;
    /// For each light path of the last pilot.
    double vertices_ = 1;
};

}  // namespace glimt
