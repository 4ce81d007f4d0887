#pragma once

#include <glimt/scene/scene.h>

#include <vector>

namespace glimt {

/// From view space to clip space, without distortion. Empty for a panorama, and for numbers too extreme.
[[nodiscard]] std::optional<Matrix4<double>> projection_matrix(const Camera& camera, const ImageSettings& image,
                                                               ClipSpace clip);

/// For each camera, the indices of the objects whose hulls may reach into its frustum. None that does is left out.
[[nodiscard]] std::vector<std::vector<uint32_t>> objects_in_view(const Scene& scene,
                                                                 const std::vector<Camera>& cameras);

}  // namespace glimt
