#pragma once

#include <glimt/learn/statistics.h>
#include <glimt/render/renderer.h>

namespace glimt {

/// What the training paths of a part of the frame have recorded.
struct TrainingTile {
    uint32_t paths = 0;
    uint64_t rays = 0;
    std::vector<TrainingSample> samples{};
    /// Empty unless the world asks for them, by any pointer to `pilot_samples`.
    std::vector<PilotSample<float>> merges{};
};

/// Traces about that many paths, spread over the whole frame, on the workers of the calling thread's arena. Each tile
/// goes to `prepare` on its worker, and then to `keep` in a fixed order. Says no if it was cancelled.
bool trace_training_paths(const Renderer& renderer, const World& world, double paths, const Cancellation& is_cancelled,
                          const std::function<void(TrainingTile&)>& prepare,
                          const std::function<void(const TrainingTile&)>& keep);

}  // namespace glimt
