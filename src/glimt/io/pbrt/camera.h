#pragma once

#include <glimt/io/pbrt/motion.h>

namespace glimt::pbrt {

/// What a `Camera` statement says. The film may come after it, so it is not yet fitted to the image.
struct CameraDraft {
    Camera camera{};
    /// The part of pbrt's screen that the image shows. By default its shorter side runs from -1 to 1.
    std::optional<ViewWindow<double>> window{};
    /// The size of the screen's unit: at unit depth, or anywhere if orthographic.
    Vector2<double> screen_unit{1, 1};
    /// Whether the projection must be rebuilt from a screen window even if the file gives none.
    bool needs_window = false;
    /// Behind a lens system, in metres. The film's size then sets the window.
    std::optional<double> film_distance{};
    /// The share of the light that the shutter and a lens system let through.
    double exposure = 1;
    /// When the shutter opens, and for how long.
    double opening = 0, shutter = 1;
};

/// `placement` maps pbrt's camera space to the world.
[[nodiscard]] CameraDraft read_camera(Draft& draft, Statement& statement, const Frame<double>& placement);

/// Adds the camera to the scene and applies its exposure, once the film is known.
void add_camera(Draft& draft, const CameraDraft& source, const Transforms& placement);

}  // namespace glimt::pbrt
