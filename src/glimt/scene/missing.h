#pragma once

#include <glimt/scene/scene.h>

#include <vector>

namespace glimt {

/// A message for each file of `Scene::missing` that the picture depends on: one that an object's material or a light
/// would use. Rendering must not succeed without them.
[[nodiscard]] std::vector<Message> missing_files(const Scene& scene);

}  // namespace glimt
