#pragma once

#include <glimt/learn/statistics.h>
#include <glimt/render/renderer.h>

namespace glimt {

/// Fills the radiance cache from training paths, which add nothing to the picture. They cover the whole frame, and each
/// iteration comes before a fixed sample, so every crop, shard and resumed render learns the same.
class Trainer {
  public:
    /// Runs the iterations that are due before that sample, unless they have been run, and gives their rays. An
    /// iteration that is cancelled leaves no trace.
    uint64_t train_for(const Renderer& renderer, int sample, const Cancellation& is_cancelled = {});

    /// After `train_for` that sample. Null if it is traced without one.
    [[nodiscard]] const RadianceCache* cache_for(const ImageSettings& image, int sample) const;

    /// The first later sample with another cache.
    [[nodiscard]] static int next_iteration(const ImageSettings& image, int sample);

  private:
    uint64_t run_iteration(const Renderer& renderer, const Cancellation& is_cancelled);

    TrainingStatistics statistics_;
    /// One after each iteration, so that another shard can start again from sample 0.
    std::vector<RadianceCache> caches_;
};

}  // namespace glimt
