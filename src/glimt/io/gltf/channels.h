#pragma once

#include <glimt/io/gltf/accessors.h>

namespace glimt::gltf {

/// What the animations that are played do to one node.
struct NodeTracks {
    Track translation, rotation, scale, weights;
};

/// The tracks of each node. If no animation is requested, the first is played, with any later ones that animate other
/// things. A channel that cannot be read is left out, with a warning.
[[nodiscard]] std::map<size_t, NodeTracks> read_channels(const Field& root, const std::optional<std::string>& requested,
                                                         Accessors& accessors, Budget& budget);

}  // namespace glimt::gltf
