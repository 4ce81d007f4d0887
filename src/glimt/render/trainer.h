#pragma once

#include <glimt/learn/statistics.h>
#include <glimt/render/light_trainer.h>
#include <glimt/render/request.h>

#include <deque>

namespace glimt {

/// Plans the light paths and fills the two caches, from paths that add nothing to the picture. They cover the whole
/// frame, and each iteration comes before a fixed sample, so every crop, shard and resumed render learns the same.
class Trainer {
  public:
    /// What some samples are traced with.
    struct Learned {
        /// Either has no entries if they are traced without it.
        RadianceCache cache{};
        IrradianceCache irradiance{};
        LightPlan plan{};
    };

    /// Runs the iterations that are due before that sample, unless they have been run, and gives their rays. An
    /// iteration that is cancelled leaves no trace. `light_groups` counts the film's.
    uint64_t train_for(const Renderer& renderer, Method method, uint32_t light_groups, int sample,
                       const Cancellation& is_cancelled = {});

    /// After `train_for` that sample.
    [[nodiscard]] const Learned& learned_for(const ImageSettings& image, int sample) const;

    /// For each camera sample, as the mean over that many samples. After `train_for` the last of them.
    [[nodiscard]] double light_paths_per_sample(const ImageSettings& image, int samples) const;

    /// The first later sample that is traced with something else.
    [[nodiscard]] static int next_iteration(const ImageSettings& image, int sample);

  private:
    uint64_t plan_caustics(const Renderer& renderer, const Cancellation& is_cancelled);
    uint64_t run_iteration(const Renderer& renderer, const Cancellation& is_cancelled);

    Method method_;
    uint32_t light_groups_ = 0;
    TrainingStatistics statistics_;
    LightTrainer lights_;
    double irradiance_noise_ = 0;
    /// Before the first iteration and after each, so that another shard can start again from sample 0.
    std::deque<Learned> learned_;
};

}  // namespace glimt
