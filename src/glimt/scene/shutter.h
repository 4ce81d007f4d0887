#pragma once

#include <glimt/scene/moment.h>
#include <glimt/scene/placed.h>

#include <functional>
#include <map>

namespace glimt {

/// Follows the things of a posed scene while its shutter is open, in a world whose origin is moved to `anchor`.
class Shutter {
  public:
    /// The scene must outlive it.
    Shutter(const Scene& scene, Point<double> anchor) : scene_(scene), anchor_(anchor) {}

    /// Gives those of the scene's parts that move their motion.
    [[nodiscard]] std::vector<Placed> with_motion(std::vector<Placed> parts);

    /// The frames that take a camera or a light from where it is at the opening.
    [[nodiscard]] Sweep shifts_of(const Mount& mount);

  private:
    /// Embree takes no more than 129 frames.
    static constexpr size_t fewest_steps = 8, most_steps = 128;

    [[nodiscard]] bool is_open() const { return scene_.image.shutter > 0 && scene_.image.time; }
    [[nodiscard]] const Moment& moment(size_t step, size_t steps);
    /// In as many steps as it takes to follow a turn closely.
    [[nodiscard]] Sweep sweep_of(const std::function<Frame<double>(const Moment&)>& frame_in);
    [[nodiscard]] std::shared_ptr<const std::vector<Mesh>> meshes_of(const Deformer& deformer);

    const Scene& scene_;
    Point<double> anchor_;
    /// By their number of `most_steps`.
    std::map<size_t, Moment> moments_;
};

/// The frames that take a point of a part from where it is at the opening.
[[nodiscard]] Sweep shifts_of(Sweep sweep);

}  // namespace glimt
