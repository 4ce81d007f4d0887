#pragma once

#include <glimt/accel/accelerator.h>
#include <glimt/camera/view.h>
#include <glimt/render/enclosure.h>
#include <glimt/render/execution.h>
#include <glimt/render/query/boundary.h>

#include <memory>
#include <vector>

namespace glimt {

/// A camera that is rendered, ready to generate rays.
struct CompiledView {
    View<double> exact;
    /// The depth at which its rays start.
    double advance;
    /// The view in `float`, relative to the world origin of the compiled scene.
    View<float> rendered;
    /// Its motion keys, relative to its pose at shutter open.
    MotionKeys motion_keys;
};

/// The compiled scene: primitives, textures, accelerator and cameras, ready for rays. Scenes are in `double` and rays
/// in `float`, so everything is first translated to a world origin near where precision matters.
struct CompiledScene {
    Point<double> world_origin;
    /// Near the middle of the scene's bounds. It is the world origin, except for a close-up.
    std::optional<Point<double>> center;
    std::vector<PartInstance> parts;
    ShapeCache<Enclosure> enclosures;
    /// Queries of inside and outside fill it, on one thread.
    mutable ShapeCache<BoundaryTree> boundaries;
    Textures textures;
    Primitives primitives;
    std::unique_ptr<Accelerator> accelerator;
    /// Whether a new accelerator would trace faster.
    bool is_refitted = false;
    /// At least one. Later views are drawn over earlier ones.
    std::vector<CompiledView> views;
};

/// Compiles a scene, with a world origin that suits its first camera. Ordinary scenes keep their own origin. Throws
/// `Error` if the scene is beyond the limits, or the CPU lacks the instruction set.
[[nodiscard]] std::unique_ptr<CompiledScene> compile_scene(const Scene& scene, Execution execution);

/// Catches up with a scene that has been edited or posed. Rays then get the bits that they would from `compile_scene`.
/// Says whether anything but the views has changed. If it throws, the compiled scene is of no more use.
bool update_scene(CompiledScene& compiled, const Scene& scene, const Execution& execution, bool has_new_materials);

void rebuild_accelerator(CompiledScene& compiled, const Execution& execution);

}  // namespace glimt
