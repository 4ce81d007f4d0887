#pragma once

#include <glimt/scene/scene.h>

#include <optional>
#include <string_view>

namespace glimt {

/// Where a camera stands, in degrees: round from a model's front towards the right, and above the horizon.
/// The front is what a camera with no aim sees.
struct Viewpoint {
    double azimuth = 35;
    double elevation = 20;
};

inline constexpr std::string_view automatic_camera_name = "automatic";

/// A camera that shows all of the scene's visible, bounded shapes, centred and with a margin. Without a viewpoint it
/// takes a three-quarter view, or one near the front of a flat scene.
[[nodiscard]] Camera frame_automatically(const Scene& scene, std::optional<Viewpoint> viewpoint = {});

}  // namespace glimt
