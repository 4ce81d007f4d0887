#pragma once

#include <glimt/render/contact.h>

#include <map>

namespace glimt {

/// Where things are one frame after the moment that a scene is posed at.
class Flow {
  public:
    /// The scene and its stage must outlive it.
    Flow(const Scene& scene, const Stage& stage);

    /// How far a point that one of the stage's views shows moves in the image, in pixels. 0 if it leaves no image.
    [[nodiscard]] Vector2<double> of(const Contact& contact, const StagedView& view) const;

  private:
    [[nodiscard]] Point<double> next_position(const Contact& contact) const;

    const Scene& scene_;
    const Stage& stage_;
    std::vector<View<double>> views_;
    std::vector<Frame<double>> placements_;
    /// By shape, of those that deform.
    std::map<uint32_t, Mesh> meshes_;
};

}  // namespace glimt
