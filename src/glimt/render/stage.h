#pragma once

#include <glimt/accel/accelerator.h>
#include <glimt/camera/view.h>
#include <glimt/render/execution.h>

#include <memory>
#include <vector>

namespace glimt {

/// A camera that is drawn.
struct StagedView {
    View<double> exact;
    /// The depth at which its rays start.
    double advance;
    /// About the stage's anchor.
    View<float> rendered;
};

/// A scene's shapes and cameras, ready for rays. Scenes are kept in `double` and rays are traced in `float`, so the
/// world is first moved to put its origin at an anchor, near where precision matters.
struct Stage {
    Stage(const Scene& scene, Point<double> origin, const Execution& execution);

    Point<double> anchor;
    std::vector<Placed> parts;
    Textures textures;
    Primitives primitives;
    std::unique_ptr<Accelerator> accelerator;
    /// At least one. Each is drawn over those before it.
    std::vector<StagedView> views;
};

/// A stage anchored for the first camera that is drawn. Ordinary scenes keep their own origin.
/// Throws `Error` if the scene is beyond the limits, or the CPU lacks the instruction set.
[[nodiscard]] std::unique_ptr<Stage> set_stage(const Scene& scene, const Execution& execution);

}  // namespace glimt
