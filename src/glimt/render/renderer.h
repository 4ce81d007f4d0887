#pragma once

#include <glimt/accel/accelerator.h>
#include <glimt/render/tiles.h>
#include <glimt/scene/scene.h>

#include <memory>

namespace glimt {

/// How a render runs. None of it changes what is rendered.
struct Execution {
    /// 0 for one on each core.
    int threads = 0;
    /// The side of a tile in pixels; 0 to choose one.
    int tile = 0;
    Isa isa = best_isa();
    AcceleratorKind accelerator = AcceleratorKind::Embree;
};

struct Rendering {
    /// Linear RGB.
    Image image;
    TraceCounts counts;
};

/// The library's front door: a scene compiled into the tables that rays read.
class Renderer {
  public:
    /// Renders through the scene's first camera, or one that frames it. Throws `Error` if it cannot be rendered so.
    explicit Renderer(Scene scene, const Execution& execution = {});
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;
    ~Renderer();

    [[nodiscard]] Rendering render(const Progress& progress = {}) const;

  private:
    struct Compiled;
    std::unique_ptr<Compiled> compiled_;
};

/// The scene's cameras, or one that frames it if it has none.
[[nodiscard]] std::vector<Camera> cameras_of(const Scene& scene);

}  // namespace glimt
