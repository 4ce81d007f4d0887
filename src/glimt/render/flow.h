#pragma once

#include <glimt/render/contact.h>

#include <map>

namespace glimt {

/// Computes the motion vector AOV (forward optical flow), from the scene's pose one frame later.
class Flow {
  public:
    /// Both arguments must outlive it.
    Flow(const Scene& scene, const Stage& stage);

    /// How far a point seen in `view` moves in the image, in pixels. 0 if it has no projection in either frame.
    [[nodiscard]] Vector2<double> of(const Contact& contact, const StagedView& view) const;

  private:
    [[nodiscard]] Point<double> next_position(const Contact& contact) const;

    const Scene& scene_;
    const Stage& stage_;
    std::vector<View<double>> views_;
    std::vector<Frame<double>> placements_;
    /// The deforming meshes in the next frame, by shape index.
    std::map<uint32_t, Mesh> meshes_;
};

}  // namespace glimt
