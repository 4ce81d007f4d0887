#pragma once

#include <glimt/geometry/screen.h>
#include <glimt/scene/distortion.h>
#include <glimt/scene/mount.h>
#include <glimt/scene/track.h>

#include <array>
#include <optional>
#include <string>
#include <variant>

namespace glimt {

/// The side of the viewport that a view's angle or size is given for.
enum class Across : uint8_t { Height, ShorterSide };

struct Perspective {
    double fov_degrees = 40;
    Across across = Across::Height;
};

struct Orthographic {
    /// Of the view, in scene units.
    double height = 2;
    /// Without one, pixels are square.
    std::optional<double> width{};
    Across across = Across::Height;
};

/// Sees every direction, and has the forward one in the middle of its image.
struct Panorama {
    /// Longitude across and latitude down, or the octahedral map of Clarberg 2008.
    enum class Mapping : uint8_t { Equirectangular, EqualArea };

    Mapping mapping = Mapping::Equirectangular;
};

/// OpenCV's intrinsics, in pixels.
struct Calibrated {
    Vector2<double> focal_length{1, 1};
    /// An image point from the viewport's corner: OpenCV's (cx, cy) plus a half.
    Vector2<double> principal_point{};
    /// A fisheye's alpha: this much of a distorted point's y is added to its x.
    double skew = 0;
    Distortion<double> distortion{};
};

/// A view that just frames a model, in the axes of a camera that looks the same way.
struct TightView {
    Point<double> eye{};
    /// The tangents of half its width and height.
    Vector2<double> slopes{};
};

struct Camera {
    std::string name{};
    /// Orthonormal, with OpenCV's axes: x to the image's right, y to its bottom, z forward. It has the world's hand
    /// or the other one, whichever leaves the picture unmirrored.
    Frame<double> pose{.origin = {}, .axes = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
    std::variant<Perspective, Orthographic, Calibrated, Panorama> projection{};
    /// The part of the image that it fills, if not all.
    std::optional<Viewport<double>> viewport{};
    /// A thin lens, sharp at `focus_distance` along the view axis. A radius of 0 is a pinhole.
    double lens_radius = 0;
    double focus_distance = 1;
    /// These shape matrices and frusta only, and never clip a ray.
    double near = 0.01;
    double far = 1000;
    /// The depth of a clipping plane: the camera sees nothing nearer.
    double near_clip = 0;
    /// The width over the height that it wants its image to have, unless a size is given.
    std::optional<double> aspect{};
    /// If it was framed automatically: what it shows at any usual aspect.
    std::optional<TightView> tight_view{};
    /// The point that it is aimed at, if it has one.
    std::optional<Point<double>> target{};
    /// What gives it its pose, its field of view and its focus when the scene is posed. Scale does not affect it.
    Mount mount{};
    Track fov_track{}, focus_track{};
};

}  // namespace glimt
