#pragma once

#include <glimt/inspect/grading.h>
#include <glimt/inspect/hard_rays.h>
#include <glimt/render/query/exact_hit.h>

namespace glimt {

/// A scene's triangles and hard rays for another program, in the scene's own coordinates and rounded to `float`. Round
/// shapes, planes and opacity are left out.
class TestKit {
  public:
    /// The scene must outlive it. Throws `Error` if that has no triangles.
    TestKit(const Scene& scene, const CompiledScene& compiled, std::span<const RaySet> sets);

    /// Those of all kinds, in order.
    [[nodiscard]] const std::vector<Query<float>>& rays() const { return rays_; }

    /// The triangles, in OBJ.
    [[nodiscard]] std::string obj() const;

    [[nodiscard]] std::vector<std::optional<ExactHit>> exact_hits() const;

    /// Takes a t for each ray, or none for a miss.
    [[nodiscard]] std::vector<CheckRow> grade(std::span<const std::optional<double>> answers) const;

  private:
    struct Face {
        Triangle<float> triangle;
        /// Of its instance and its face in the compiled scene.
        uint32_t instance, index;
        std::array<size_t, 3> vertices;
    };

    /// Calls `note(ray, face)` for each hit that is a ray's nearest so far.
    std::vector<RayOracle> oracles(auto note) const;

    const Scene& scene_;
    const CompiledScene& compiled_;
    std::vector<Point<float>> vertices_;
    std::vector<Face> faces_;
    std::vector<Query<float>> rays_;
    std::vector<std::string_view> kinds_;
};

}  // namespace glimt
