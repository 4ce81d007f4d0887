#pragma once

#include <glimt/accel/accelerator.h>
#include <glimt/camera/view.h>
#include <glimt/render/enclosure.h>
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
    /// How it moves from there while the shutter is open.
    Sweep shifts;
};

/// A scene's shapes and cameras, ready for rays. Scenes are kept in `double` and rays are traced in `float`, so the
/// world is first moved to put its origin at an anchor, near where precision matters.
struct Stage {
    Stage(const Scene& scene, Point<double> origin, const Execution& execution);

    Point<double> anchor;
    /// Whether that was chosen for what the first camera sees, not for the scene alone.
    bool is_anchored_by_sight = false;
    std::vector<Placed> parts;
    /// For each material, whether it emits: the primitives were laid out for that.
    std::vector<bool> glows;
    /// Measured when they are first asked for.
    Enclosures enclosures;
    Textures textures;
    Primitives primitives;
    std::unique_ptr<Accelerator> accelerator;
    /// At least one. Each is drawn over those before it.
    std::vector<StagedView> views;
};

/// A stage anchored for the first camera that is drawn. Ordinary scenes keep their own origin.
/// Throws `Error` if the scene is beyond the limits, or the CPU lacks the instruction set.
[[nodiscard]] std::unique_ptr<Stage> set_stage(const Scene& scene, const Execution& execution);

/// Gives a stage the scene's present cameras, if that makes it what `set_stage` would give. Says whether it did.
/// The scene must have the shapes, materials and textures that the stage was set with.
[[nodiscard]] bool restage(Stage& stage, const Scene& scene);

/// The same for the scene's present materials and textures. It must have the shapes that the stage was set with.
[[nodiscard]] bool repaint(Stage& stage, const Scene& scene);

}  // namespace glimt
