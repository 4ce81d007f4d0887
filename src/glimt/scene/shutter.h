#pragma once

#include <glimt/scene/moment.h>
#include <glimt/scene/placed.h>

#include <functional>
#include <map>

namespace glimt {

/// Samples a posed scene's animation into motion keys for motion blur, with `anchor` as the origin.
class Shutter {
  public:
    /// The scene must outlive it.
    Shutter(const Scene& scene, Point<double> anchor) : scene_(scene), anchor_(anchor) {}

    /// Fills in `motion` for the parts that move while the shutter is open.
    [[nodiscard]] std::vector<Placed> with_motion(std::vector<Placed> parts);

    /// The motion keys of a camera or a light, relative to its pose at shutter open.
    [[nodiscard]] Sweep shifts_of(const Mount& mount);

  private:
    /// Embree takes at most 129 motion keys.
    static constexpr size_t fewest_steps = 8, most_steps = 128;

    [[nodiscard]] bool is_open() const { return scene_.image.shutter > 0 && scene_.image.time; }
    [[nodiscard]] const Moment& moment(size_t step, size_t steps);
    /// Samples a transform, doubling the keys until linear interpolation follows its rotation closely.
    [[nodiscard]] Sweep sweep_of(const std::function<Frame<double>(const Moment&)>& frame_in);
    [[nodiscard]] std::shared_ptr<const std::vector<Mesh>> meshes_of(const Deformer& deformer);

    const Scene& scene_;
    Point<double> anchor_;
    /// A cache of the animation, keyed by time in units of 1 / `most_steps` of the shutter interval.
    std::map<size_t, Moment> moments_;
};

/// Makes motion keys relative to the first, so that they move points from where they are at shutter open.
[[nodiscard]] Sweep shifts_of(Sweep sweep);

}  // namespace glimt
