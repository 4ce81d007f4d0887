#pragma once

#include <glimt/scene/moment.h>
#include <glimt/scene/part_instance.h>

#include <functional>
#include <map>

namespace glimt {

/// Samples a posed scene's animation into motion keys for motion blur, with `world_origin` as the origin.
class Shutter {
  public:
    /// The scene must outlive it.
    Shutter(const Scene& scene, Point<double> world_origin) : scene_(scene), world_origin_(world_origin) {}

    /// Fills in `motion` for the parts that move while the shutter is open.
    [[nodiscard]] std::vector<PartInstance> with_motion(std::vector<PartInstance> parts);

    /// The motion keys of a camera or a light, relative to its pose at shutter open.
    [[nodiscard]] MotionKeys relative_keys(const TransformChain& chain);

  private:
    /// Embree takes at most 129 motion keys.
    static constexpr size_t fewest_steps = 8, most_steps = 128;

    [[nodiscard]] bool is_open() const { return scene_.image.shutter > 0 && scene_.image.time; }
    [[nodiscard]] const Moment& moment(size_t step, size_t steps);
    /// Samples a transform, doubling the keys until linear interpolation follows its rotation closely.
    [[nodiscard]] MotionKeys sample_keys(const std::function<Frame<double>(const Moment&)>& frame_in);
    [[nodiscard]] std::shared_ptr<const std::vector<Mesh>> meshes_of(const Deformer& deformer);

    const Scene& scene_;
    Point<double> world_origin_;
    /// A cache of the animation, keyed by time in units of 1 / `most_steps` of the shutter interval.
    std::map<size_t, Moment> moments_;
};

/// Makes motion keys relative to the first, so that they move points from where they are at shutter open.
[[nodiscard]] MotionKeys relative_keys(MotionKeys keys);

}  // namespace glimt
