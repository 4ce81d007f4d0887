#pragma once

#include <glimt/render/query/batches.h>
#include <glimt/render/query/exact_search.h>
#include <glimt/scene/closest_point.h>

#include <functional>
#include <optional>
#include <span>
#include <string>

namespace glimt {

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

/// Queries of rays and points, with the cameras and the accelerator that render the scene. A ray hits a surface where
/// its alpha is at least 0.5. Each function runs in parallel, and throws `Error` if any of its rays or points is
/// invalid.
class RayCaster {
  public:
    using ExactHits = std::vector<std::optional<ExactHit>>;
    using Rays = QuerySource<RayRange>;
    using Points = QuerySource<Point<double>>;
    /// It gets a query's index and an answer, and may be called from any thread.
    template <class Answer>
    using Sink = std::function<void(size_t, const Answer&)>;

    /// The first two arguments must outlive it.
    RayCaster(const Scene& scene, const CompiledScene& compiled, const Execution& execution = {})
        : scene_(scene), compiled_(compiled), execution_(execution) {}

    /// The reason why a ray is invalid; empty if it can be traced.
    [[nodiscard]] std::optional<std::string> why_invalid(const RayRange& range) const;

    /// The closest hits.
    [[nodiscard]] ExactHits trace(std::span<const RayRange> rays, bool cull_backfaces = false) const;
    void trace(const Rays& rays, bool cull_backfaces, const Sink<std::optional<ExactHit>>& take) const;

    /// For each ray, a hit for each crossing of a surface, in order of t.
    [[nodiscard]] std::vector<std::vector<ExactHit>> trace_all(std::span<const RayRange> rays,
                                                               bool cull_backfaces) const;

    /// The crossings of many rays, in order of ray and t.
    struct Crossings {
        struct Batch {
            size_t first_ray, ray_count, first_place;
            std::vector<std::pair<size_t, Crossing>> of_rays;
        };

        std::vector<Batch> batches;
        size_t count = 0;
    };
    /// `trace_all` in two steps, so that the caller can make room between them. The first appends.
    void find_crossings(const Rays& rays, bool cull_backfaces, Crossings& crossings) const;
    /// `take` gets each hit's place among them all, and its ray's index.
    void describe(const Rays& rays, const Crossings& crossings,
                  const std::function<void(size_t place, size_t ray, const ExactHit&)>& take) const;

    void occlude(const Rays& rays, bool cull_backfaces, const Sink<bool>& take) const;

    // These three are in point_queries.cpp. They ignore alpha.
    void find_nearest(const Points& points, const Sink<NearestPoint>& take) const;
    /// By generalised winding numbers: see docs/queries.md.
    void contains(const Points& points, const Sink<bool>& take) const;
    void find_signed_distances(const Points& points, const Sink<double>& take) const;

    /// What the camera sees at each image point, through the centre of its lens. t is the distance.
    [[nodiscard]] ExactHits pick(std::span<const Vector2<double>> points, bool cull_backfaces = false) const;

    /// The ray that `pick` traces.
    [[nodiscard]] RayRange ray_through(Vector2<double> point) const;

    /// Projects points through the first camera that is rendered.
    [[nodiscard]] std::vector<Sighting> project(std::span<const Point<double>> points) const;

    [[nodiscard]] const Scene& scene() const { return scene_; }

    /// The last view whose viewport holds the point. Null outside the image, and between viewports.
    [[nodiscard]] const CompiledView* view_at(Vector2<double> point) const;

  private:
    /// Those for a query about geometry alone.
    [[nodiscard]] HitRules geometry_rules() const;

    /// Calls `take(first, batch, search)` for each batch.
    void search(const Rays& rays, bool cull_backfaces, ExactSearch::Wanted wanted, const auto& take) const;

    void for_each_point_batch(const Points& points,
                              const std::function<void(size_t, std::span<const Point<double>>)>& work) const;
    [[nodiscard]] NearestPoint nearest_to(Point<double> p) const;

    const Scene& scene_;
    const CompiledScene& compiled_;
    Execution execution_;
};

}  // namespace glimt
