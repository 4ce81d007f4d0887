#pragma once

#include <glimt/scene/scene.h>

#include <optional>
#include <string_view>

namespace glimt {

/// A camera's direction from a model, in degrees: from the front towards the right, and above the horizon. The front is
/// the side that a camera in its default orientation sees.
struct Viewpoint {
    double azimuth = 35;
    double elevation = 20;

    bool operator==(const Viewpoint&) const = default;
};

inline constexpr std::array<std::pair<std::string_view, Viewpoint>, 7> named_viewpoints{{{"front", {0, 0}},
                                                                                         {"back", {180, 0}},
                                                                                         {"left", {-90, 0}},
                                                                                         {"right", {90, 0}},
                                                                                         {"top", {0, 90}},
                                                                                         {"bottom", {0, -90}},
                                                                                         {"three-quarter", {}}}};

inline constexpr std::string_view automatic_camera_name = "automatic";

/// A camera that shows all of the scene's visible, bounded shapes, centred and with a margin. Without a viewpoint it
/// takes a three-quarter view, or one near the front of a flat scene.
[[nodiscard]] Camera frame_automatically(const Scene& scene, std::optional<Viewpoint> viewpoint = {});

}  // namespace glimt
