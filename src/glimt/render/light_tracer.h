#pragma once

#include <glimt/render/renderer.h>

namespace glimt {

/// What training has decided about light paths.
struct LightPlan {
    std::shared_ptr<const LightSources> sources{};
    Allocation allocation{};
    EmissionDistribution emission{};
    /// Whether it may use merging, and light tracing.
    bool merges = true, splats = true;
    /// Whether camera paths may end in the irradiance cache.
    bool has_irradiance_cache = false;
};

/// The samples that share a light pass. None goes past the end of a variance batch, so batches stay independent.
struct PassSamples {
    int first = 0, count = 0;
};

[[nodiscard]] PassSamples pass_samples(const LightPlan& plan, const ImageSettings& image, int sample);

[[nodiscard]] inline double pixels_of(const ImageSettings& image) {
    return static_cast<double>(image.width) * image.height;
}

/// Null unless it has one plain view that stands still.
[[nodiscard]] const View<float>* view_for_light_tracing(const Renderer& renderer);

/// Without its photons.
[[nodiscard]] LightPass make_pass(const Renderer& renderer, const LightPlan& plan, PassSamples samples, uint32_t paths);

/// Traces light passes, and keeps the last. A pass follows from the scene, the plan and its samples, so every crop,
/// shard and resumed render traces the same.
class LightTracer {
  public:
    /// Hears each batch, from any thread. They are numbered from 0.
    using BatchVisitor = std::function<void(size_t number, LightPathBatch& batch)>;
    static constexpr uint32_t batch_size = 2048;
    [[nodiscard]] static size_t batch_count(uint32_t paths) { return (paths + batch_size - 1) / batch_size; }

    /// Traces the pass for those samples of a picture, unless that is the last one, and gives its rays. The plan must
    /// outlive the pass.
    uint64_t trace_for(const Renderer& renderer, const LightPlan& plan, PassSamples samples, const Film& film);

    /// Traces any pass, on the workers of the calling thread's arena. Its splats are left to `visit`, as for `layout`.
    uint64_t trace(const Renderer& renderer, const LightPlan& plan, PassSamples samples, uint32_t paths,
                   uint32_t stream, const Film& layout, const BatchVisitor& visit);

    [[nodiscard]] const LightPass& pass() const { return pass_; }

    /// Adds the light of `trace_for` that many times, to the pixels for which `takes` holds.
    void splat(Film& film, int samples, const std::function<bool(uint32_t pixel)>& takes) const;

  private:
    LightPass pass_;
    std::optional<int> first_sample_;
    PhotonMap photons_;
    std::vector<std::vector<Splat>> splats_;
};

}  // namespace glimt
