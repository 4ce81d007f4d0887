#pragma once

#include <glimt/learn/evidence.h>
#include <glimt/render/renderer.h>

namespace glimt {

/// Learns a scene from flights of pilot paths, which add nothing to the picture. They are spread over the whole frame,
/// and each flight comes before a fixed sample, so every crop, shard and resumed render learns the same.
class Pilot {
  public:
    /// Makes the flights that are due before that sample, unless they have been made. Null before the first.
    const Forecast* forecast_for(const Renderer& renderer, int sample, TraceCounts& counts);

    /// The first later sample with another forecast.
    [[nodiscard]] static int next_flight(const ImageSettings& image, int sample);

  private:
    /// Gives the number of rays.
    uint64_t fly(const Renderer& renderer);

    Evidence evidence_;
    /// One after each flight, so that another shard can start again from sample 0.
    std::vector<Forecast> forecasts_;
};

}  // namespace glimt
