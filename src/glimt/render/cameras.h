#pragma once

// Which of a scene's cameras make its picture, and at what size.

#include <glimt/scene/scene.h>

#include <span>
#include <string_view>
#include <vector>

namespace glimt {

/// The scene's cameras, or one that frames it if it has none.
[[nodiscard]] std::vector<Camera> cameras_of(const Scene& scene);

/// The cameras to render: all that have a viewport, later ones on top; or else the first camera.
[[nodiscard]] std::vector<Camera> cameras_drawn(const Scene& scene);

/// The index of the camera that has this name, or else this number, from 0. Throws `Error` if there is none.
[[nodiscard]] size_t find_camera(std::span<const Camera> cameras, std::string_view name);

/// Drops the other cameras. This one keeps its viewport, and so its image points. Throws `Error` if there is none.
void choose_camera(Scene& scene, std::string_view name);

/// Gives the image the first camera's `aspect`, if that has one. The longer side keeps its length.
void fit_image_to_camera(Scene& scene);

/// Stretches the intrinsics of cameras that have a size of their own to the image's.
void fit_cameras_to_image(Scene& scene);

/// Changes the image's size, and stretches viewports, calibrations and the crop with it, about its top left corner.
void resize_image(Scene& scene, int width, int height);

}  // namespace glimt
