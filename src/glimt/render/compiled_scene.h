#pragma once

#include <glimt/accel/accelerator.h>
#include <glimt/camera/view.h>
#include <glimt/render/enclosure.h>
#include <glimt/render/execution.h>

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
    CompiledScene(const Scene& scene, Point<double> origin, const Execution& execution);

    Point<double> world_origin;
    /// Whether the origin was moved to what the first camera sees, and so depends on that camera.
    bool origin_follows_view = false;
    std::vector<PartInstance> parts;
    /// For each material, whether it emits. That decides which meshes are instanced.
    std::vector<bool> is_emissive;
    /// The shapes' areas and volumes, measured on first use.
    Enclosures enclosures;
    Textures textures;
    Primitives primitives;
    std::unique_ptr<Accelerator> accelerator;
    /// At least one. Later views are drawn over earlier ones.
    std::vector<CompiledView> views;
};

/// Compiles a scene, with a world origin that suits its first camera. Ordinary scenes keep their own origin. Throws
/// `Error` if the scene is beyond the limits, or the CPU lacks the instruction set.
[[nodiscard]] std::unique_ptr<CompiledScene> compile_scene(const Scene& scene, const Execution& execution);

/// Updates the cameras in place. Returns false if that does not equal `compile_scene`, and the scene must be compiled
/// again. The scene's shapes, materials and textures must be unchanged.
[[nodiscard]] bool update_views(CompiledScene& compiled, const Scene& scene);

/// Like `update_views`, for the materials and textures. The scene's shapes must be unchanged.
[[nodiscard]] bool update_textures(CompiledScene& compiled, const Scene& scene);

}  // namespace glimt
