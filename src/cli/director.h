#pragma once

#include <glimt/render/renderer.h>

#include "arguments.h"

namespace glimt::cli {

/// One of the pictures of a run.
struct Shot {
    std::optional<std::string> camera;
    std::optional<int> frame;
};

/// Loads the input once, and sets it up for shot after shot: each is just as a run of its own would have it.
class Director {
  public:
    /// Throws `Error` for bad input.
    explicit Director(const Arguments& arguments);

    /// Camera by camera.
    [[nodiscard]] const std::vector<Shot>& shots() const { return shots_; }

    /// Its sources and image settings hold for every shot.
    [[nodiscard]] const Scene& scene() const { return renderer_ ? renderer_->scene() : loaded_; }

    /// It holds until the next call.
    [[nodiscard]] const Renderer& set_up(const Shot& shot);

  private:
    /// What a camera's shots change in the scene as it was loaded.
    struct Original {
        std::vector<Camera> cameras;
        std::vector<Light> lights;
        ImageSettings image;
        size_t nodes = 0;
    };

    void plan_shots();
    void restore(Scene& scene) const;
    /// Gives it the studio if it is a model, and the light and the look that the flags ask for.
    void dress(Scene& scene, const Shot& shot) const;

    const Arguments& arguments_;
    Scene loaded_;
    Original original_;
    std::shared_ptr<const Image> environment_;
    std::vector<Shot> shots_;
    std::optional<std::string> camera_;
    std::unique_ptr<Renderer> renderer_;
};

}  // namespace glimt::cli
