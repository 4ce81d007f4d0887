#pragma once

#include <glimt/io/gltf/accessors.h>

namespace glimt::gltf {

/// What the animations that are played do to one node.
struct NodeTracks {
    Track translation, rotation, scale, weights;
};

struct Channels {
    std::map<size_t, NodeTracks> nodes{};
    /// Those of KHR_animation_pointer that are not a node's, by their JSON pointers.
    std::map<std::string, Track> properties{};

    /// Of a property of an item of the list at that pointer. Empty if it is not animated.
    [[nodiscard]] Track of(std::string_view list, size_t item, std::string_view property) const;
};

/// If no animation is requested, the first is played, with any later ones that animate other things. A channel that
/// cannot be read is left out, with a warning.
[[nodiscard]] Channels read_channels(const Field& root, const std::optional<std::string>& requested,
                                     Accessors& accessors, Budget& budget);

}  // namespace glimt::gltf
