#pragma once

#include <glimt/render/contact.h>

#include <functional>
#include <optional>
#include <span>
#include <string>

namespace glimt {

/// A ray that looks for surfaces at t in (t_min, t_max]. Its direction may have any length.
struct RayRange {
    Ray<double> ray{};
    double t_min = 0, t_max = infinity<double>;
    /// Whether it looks only for what the camera sees. The rays of one batch must agree.
    bool is_from_camera = false;
};

/// Where a camera sees a point.
struct Sighting {
    /// As `to_image` gives it.
    std::optional<Vector2<double>> pixel{};
    /// Along the view axis; negative behind the camera.
    double depth = 0;
    /// Whether the pixel is one that this camera draws.
    bool in_frame = false;
    /// In frame, and not hidden by a nearer surface. The surface on which the point lies does not hide it.
    bool visible = false;
};

/// Answers questions about a scene with the cameras and the accelerator that render it. A surface counts where it is
/// at least half opaque. Each function takes a batch, and shares it among the threads.
class Probe {
  public:
    using Contacts = std::vector<std::optional<Contact>>;
    /// These are called with a ray's number, from any thread.
    using RaySource = std::function<RayRange(size_t)>;
    using ContactSink = std::function<void(size_t, const std::optional<Contact>&)>;

    /// The scene and its stage must outlive it.
    Probe(const Scene& scene, const Stage& stage, const Execution& execution = {})
        : scene_(scene), stage_(stage), execution_(execution) {}

    /// Why a ray cannot be traced, if it cannot.
    [[nodiscard]] std::optional<std::string> objection(const RayRange& range) const;

    /// The nearest hits. Throws `Error` if there is an objection to any ray.
    [[nodiscard]] Contacts trace(std::span<const RayRange> rays, bool cull_backfaces = false) const;

    /// The same for the rays numbered from `first` up to `end`, which are never all in memory.
    void trace(size_t first, size_t end, const RaySource& ray, bool cull_backfaces, const ContactSink& take) const;

    /// What the camera that draws each image point sees there, through the centre of its lens. t is the distance.
    [[nodiscard]] Contacts pick(std::span<const Vector2<double>> points, bool cull_backfaces = false) const;

    /// The ray that `pick` traces.
    [[nodiscard]] RayRange ray_through(Vector2<double> point) const;

    /// Through the first camera that is drawn.
    [[nodiscard]] std::vector<Sighting> project(std::span<const Point<double>> points) const;

    /// The last view whose viewport holds the point. Null outside the image, and between viewports.
    [[nodiscard]] const StagedView* view_at(Vector2<double> point) const;

  private:
    /// The contact, or a later one if rounding has put the ray's start back before a surface at its `t_min`.
    [[nodiscard]] std::optional<Contact> past_start(RayRange range, HitRules rules,
                                                    std::optional<Contact> contact) const;

    const Scene& scene_;
    const Stage& stage_;
    Execution execution_;
};

}  // namespace glimt
