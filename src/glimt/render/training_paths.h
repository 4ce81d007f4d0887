#pragma once

#include <glimt/learn/irradiance_sums.h>
#include <glimt/learn/statistics.h>
#include <glimt/render/renderer.h>

namespace glimt {

/// What some training paths have recorded.
struct TrainingTile {
    uint32_t paths = 0;
    uint64_t rays = 0;
    std::vector<TrainingSample> samples{};
    IrradianceSamples irradiance{};
    std::vector<PilotSample<float>> merges{};
};

/// Traces about that many paths, spread over the whole frame, on the workers of the calling thread's arena. Each tile
/// goes to `collect` on its worker, with its records, and then to `keep` in a fixed order. Says no if it was cancelled.
bool trace_training_paths(const Renderer& renderer, const World& world, double paths, const Cancellation& is_cancelled,
                          const std::function<void(TrainingPaths&, TrainingTile&)>& collect,
                          const std::function<void(const TrainingTile&)>& keep);

}  // namespace glimt
