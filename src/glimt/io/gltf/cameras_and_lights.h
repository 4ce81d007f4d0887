#pragma once

#include <glimt/io/gltf/channels.h>

namespace glimt::gltf {

/// A node's name, or else that of the mesh, camera or light that it holds; empty if neither has one.
[[nodiscard]] std::string name_of(const Field& node, const Field& held);

/// The camera and the punctual light that a node holds, if any. Its scale affects neither.
[[nodiscard]] std::optional<Camera> read_camera(const Field& node, const Frame<double>& placement,
                                                const Channels& channels);
[[nodiscard]] std::optional<Light> read_light(const Field& node, const Frame<double>& placement,
                                              const Channels& channels);

}  // namespace glimt::gltf
