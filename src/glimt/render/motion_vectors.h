#pragma once

#include <glimt/render/query/exact_hit.h>

#include <map>

namespace glimt {

/// Computes the motion vector AOV (forward optical flow), from the scene's pose one frame later.
class MotionVectors {
  public:
    /// Both arguments must outlive it.
    MotionVectors(const Scene& scene, const CompiledScene& compiled);

    /// How far a point seen in `view` moves in the image, in pixels. 0 if it has no projection in either frame.
    [[nodiscard]] Vector2<double> of(const ExactHit& exact_hit, const CompiledView& view) const;

  private:
    [[nodiscard]] Point<double> next_position(const ExactHit& exact_hit) const;

    const Scene& scene_;
    const CompiledScene& compiled_;
    std::vector<View<double>> views_;
    std::vector<Frame<double>> placements_;
    /// The deforming meshes in the next frame, by shape index.
    std::map<uint32_t, Mesh> meshes_;
};

}  // namespace glimt
