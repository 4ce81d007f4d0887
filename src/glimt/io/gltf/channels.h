#pragma once

#include <glimt/io/gltf/accessors.h>

namespace glimt::gltf {

/// What the animations that are played do to one node.
struct NodeTracks {
    Track translation, rotation, scale, weights;
};

/// By node. Without a wish, the first animation is played, with those after it that move other things. A channel that
/// cannot be read is left out, with a warning.
[[nodiscard]] std::map<size_t, NodeTracks> read_channels(const Field& root, const std::optional<std::string>& wish,
                                                         Accessors& accessors, Budget& budget);

}  // namespace glimt::gltf
