#pragma once

#include <glimt/render/stage.h>
#include <glimt/render/tiles.h>
#include <glimt/scene/scene.h>

#include <memory>

namespace glimt {

struct Rendering {
    /// Linear RGB; premultiplied RGBA if the scene is transparent or has a background, which is not in it yet.
    Image image;
    TraceCounts counts;
};

/// The library's front door: a scene compiled into the tables that rays read.
class Renderer {
  public:
    /// Renders through `cameras_drawn`. Throws `Error` if the scene cannot be rendered so.
    explicit Renderer(Scene scene, const Execution& execution = {});

    [[nodiscard]] Rendering render(const Progress& progress = {}) const;

    /// With another accelerator over `stage().primitives`, and other samples and depth.
    [[nodiscard]] Rendering render(const Accelerator& accelerator, int spp, int max_depth,
                                   const Progress& progress = {}) const;

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const Stage& stage() const { return *stage_; }

  private:
    Scene scene_;
    Execution execution_;
    std::unique_ptr<Stage> stage_;
    Materials materials_;
    Lights lights_;
    Media media_;
};

}  // namespace glimt
