#pragma once

#include <glimt/scene/scene.h>

#include <vector>

namespace glimt {

/// The matrix from view space to clip space, without distortion. Empty for a panorama, or if it is degenerate.
[[nodiscard]] std::optional<Matrix4<double>> projection_matrix(const Camera& camera, const ImageSettings& image,
                                                               ClipSpace clip);

/// Conservative frustum culling: for each camera, the indices of the objects that may be in view.
[[nodiscard]] std::vector<std::vector<uint32_t>> objects_in_view(const Scene& scene,
                                                                 const std::vector<Camera>& cameras);

}  // namespace glimt
