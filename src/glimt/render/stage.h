#pragma once

#include <glimt/accel/accelerator.h>
#include <glimt/camera/view.h>
#include <glimt/render/execution.h>

#include <memory>
#include <vector>

namespace glimt {

/// A scene's shapes, ready for rays. Scenes are kept in `double` and rays are traced in `float`, so the world is first
/// moved to put its origin at an anchor, near where precision matters.
struct Stage {
    Stage(const Scene& scene, std::span<const TextureView> textures, Point<double> origin, const Execution& execution);

    Point<double> anchor;
    std::vector<Placed> parts;
    Primitives primitives;
    std::unique_ptr<Accelerator> accelerator;
};

/// The view as it is rendered on this stage.
[[nodiscard]] View<float> for_rendering(const View<double>& view, const Stage& stage);

/// A stage anchored for a view of an image of that size. Ordinary scenes keep their own origin.
[[nodiscard]] std::unique_ptr<Stage> set_stage(const Scene& scene, std::span<const TextureView> textures,
                                               const View<double>& view, const Execution& execution);

}  // namespace glimt
