#pragma once

#include <glimt/render/exact_hit.h>

#include <functional>
#include <optional>
#include <span>
#include <string>

namespace glimt {

/// A ray that looks for surfaces at t in (t_min, t_max]. Its direction may have any length.
struct RayRange {
    Ray<double> ray{};
    double t_min = 0, t_max = infinity<double>;
    /// Whether it hits only what the camera sees. All rays of a batch must agree.
    bool is_from_camera = false;
};

/// A point's projection into a camera's image, and its visibility.
struct Sighting {
    /// The image point, as `to_image` gives it.
    std::optional<Vector2<double>> pixel{};
    /// The depth along the view axis; negative behind the camera.
    double depth = 0;
    /// Whether the pixel is one that this camera draws.
    bool in_frame = false;
    /// Whether it is in frame and unoccluded. The surface on which the point lies does not occlude it.
    bool visible = false;
};

/// Ray queries (trace, pick, project) with the cameras and the accelerator that render the scene. A surface is hit
/// where its alpha is at least 0.5. Each function takes a batch, and runs it in parallel.
class RayCaster {
  public:
    using ExactHits = std::vector<std::optional<ExactHit>>;
    /// Both callbacks get a ray's index, and may be called from any thread.
    using RaySource = std::function<RayRange(size_t)>;
    using HitSink = std::function<void(size_t, const std::optional<ExactHit>&)>;

    /// The first two arguments must outlive it.
    RayCaster(const Scene& scene, const CompiledScene& compiled, const Execution& execution = {})
        : scene_(scene), compiled_(compiled), execution_(execution) {}

    /// The reason why a ray is invalid; empty if it can be traced.
    [[nodiscard]] std::optional<std::string> why_invalid(const RayRange& range) const;

    /// The nearest hits. Throws `Error` if any ray is invalid.
    [[nodiscard]] ExactHits trace(std::span<const RayRange> rays, bool cull_backfaces = false) const;

    /// A streaming `trace` of the rays from index `first` up to `end`, which are never all in memory.
    void trace(size_t first, size_t end, const RaySource& ray, bool cull_backfaces, const HitSink& take) const;

    /// What the camera sees at each image point, through the centre of its lens. t is the distance.
    [[nodiscard]] ExactHits pick(std::span<const Vector2<double>> points, bool cull_backfaces = false) const;

    /// The ray that `pick` traces.
    [[nodiscard]] RayRange ray_through(Vector2<double> point) const;

    /// Projects points through the first camera that is rendered.
    [[nodiscard]] std::vector<Sighting> project(std::span<const Point<double>> points) const;

    /// The last view whose viewport holds the point. Null outside the image, and between viewports.
    [[nodiscard]] const CompiledView* view_at(Vector2<double> point) const;

  private:
    /// For one batch of valid rays, which starts at index `first`.
    void answer(size_t first, std::span<const RayRange> rays, std::span<const Query<float>> queries, HitRules rules,
                const HitSink& take) const;

    /// Skips hits at or before `t_min`, which are found when rounding moves the ray's start back behind a surface.
    [[nodiscard]] std::optional<ExactHit> past_start(RayRange range, HitRules rules,
                                                     std::optional<ExactHit> exact_hit) const;

    const Scene& scene_;
    const CompiledScene& compiled_;
    Execution execution_;
};

}  // namespace glimt
