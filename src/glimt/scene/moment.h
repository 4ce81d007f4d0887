#pragma once

#include <glimt/scene/scene.h>

namespace glimt {

/// An animation evaluated at one time, or at rest if there is no time.
class Moment {
  public:
    Moment(const Animation& animation, std::optional<double> time);

    [[nodiscard]] Frame<double> frame_of(const TransformChain& chain) const;
    /// Like `frame_of`, with scale and shear removed.
    [[nodiscard]] Frame<double> rigid_frame_of(const TransformChain& chain) const;

    [[nodiscard]] Frame<double> placement_of(const Object& object) const;
    [[nodiscard]] Camera posed(Camera camera) const;
    [[nodiscard]] Mesh deformed(const Deformer& deformer) const;

  private:
    std::optional<double> time_;
    std::vector<Frame<double>> nodes_;
};

/// Whether a transform has an inverse that is well within the range of `float`.
[[nodiscard]] bool is_invertible(const Frame<double>& placement);

/// Puts the scene's objects, meshes, cameras and lights where they are at `scene.image.time`. The result does not
/// depend on how it was posed before.
void pose(Scene& scene);

/// The times of the first and the last key. Empty if nothing is animated.
[[nodiscard]] std::optional<std::array<double, 2>> time_span_of(const Scene& scene);

}  // namespace glimt
