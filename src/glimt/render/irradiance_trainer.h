#pragma once

// Fills the irradiance cache from training paths, on the workers of the calling thread's arena. Both functions add
// their rays to `rays`, and give nothing of use if they are cancelled.

#include <glimt/render/renderer.h>

namespace glimt {

/// Whether paths bounce between diffuse surfaces often enough for a cache to pay.
[[nodiscard]] bool needs_irradiance_cache(const Renderer& renderer, const Cancellation& is_cancelled, uint64_t& rays);

struct IrradianceBudget {
    double paths;
    /// The first sample that the cache is for.
    int sample;
    uint32_t light_groups;
};

struct TrainedIrradiance {
    IrradianceCache cache;
    /// The second moment of the light that it stands in for, over the square of its mean, for one path.
    double noise = 0;
};

/// For the paths of `world`, which must have the same light pass but for its photons.
[[nodiscard]] TrainedIrradiance fill_irradiance_cache(const Renderer& renderer, World world, IrradianceBudget budget,
                                                      const Cancellation& is_cancelled, uint64_t& rays);

}  // namespace glimt
