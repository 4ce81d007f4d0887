#include <glimt/camera/extent.h>
#include <glimt/camera/framing.h>
#include <glimt/math/angle.h>

namespace glimt {
namespace {

/// The tangent of half the field of view along the image's longer side: a 60 mm lens on 36 mm film.
constexpr double lens_slope = 0.3;
/// The share of the frame that the scene spans. The rest leaves room for its shadow.
constexpr double frame_fill = 0.82;

/// A scene is flat if its thickness is below this fraction of its next shortest side.
constexpr double flat_ratio = 0.2;
/// The view of a flat scene, relative to its front: a little to the side and above, so that the thickness shows.
constexpr Viewpoint flat_viewpoint{.azimuth = 12, .elevation = 8};

bool is_thin_along_z(Vector<double> size) { return size.z < flat_ratio * min(size.x, size.y); }

/// The direction that a flat scene faces; empty if it is not flat. `size` and the result are in the axes `level`.
std::optional<Vector<double>> flat_front(const Extent& extent, const Basis<double>& level, Vector<double> size) {
    if (const Vector<double> normal = extent.mean_normal(); length(normal) > 0.8) {
        const Vector<double> front = direction_of(normal);
        if (is_thin_along_z(diagonal(extent.along(basis_around(front))))) return to_local(level, front);
    }
    if (is_thin_along_z(size)) return Vector<double>{0, 0, 1};
    if (is_thin_along_z({size.y, size.z, size.x})) return Vector<double>{1, 0, 0};
    if (is_thin_along_z({size.z, size.x, size.y})) return Vector<double>{0, 1, 0};
    return std::nullopt;
}

Viewpoint viewpoint_facing(Vector<double> front) {
    if (abs(front.y) > 0.9) return {.azimuth = 20, .elevation = 50};
    const double tilt = to_degrees(arctan2(front.y, length(Vector<double>{front.x, 0, front.z})));
    return {.azimuth = to_degrees(arctan2(front.x, front.z)) + flat_viewpoint.azimuth,
            .elevation = clamp(tilt, flat_viewpoint.elevation, 50.0)};
}

/// The three-quarter view, or one nearer the front if the scene is shallow, like a shelf.
Viewpoint viewpoint_of_solid(Vector<double> size) {
    constexpr double deep_ratio = 0.6;
    const double side = min(size.x, size.y);
    if (size.z >= deep_ratio * side) return {};
    const double depth = (size.z / side - flat_ratio) / (deep_ratio - flat_ratio);
    return {.azimuth = mix(flat_viewpoint.azimuth, Viewpoint{}.azimuth, depth),
            .elevation = mix(flat_viewpoint.elevation, Viewpoint{}.elevation, depth)};
}

/// The narrowest pair of planes through one line, opening by `slope` to either side of the view axis, that hold the
/// scene between them.
struct Wedge {
    double slope;
    /// The least of x + slope z, and the greatest of x - slope z, for x across the view and z along it.
    double low, high;

    [[nodiscard]] double apex_across() const { return (low + high) / 2; }
    [[nodiscard]] double apex_depth() const { return (low - high) / (2 * slope); }
    /// The wedge's width at a depth; negative behind the apex.
    [[nodiscard]] double width_at(double depth) const { return high - low + 2 * slope * depth; }
};

/// The scene's bounding wedge along one image axis, and its bounding slab: a wedge of slope 0.
struct Span {
    Wedge wedge, slab;
};

Span span_of(const Extent& extent, Vector<double> across, Vector<double> forward, double slope) {
    const auto [low, high] = extent.along({across + forward * slope, across - forward * slope, across});
    return {{slope, low.x, high.y}, {0, low.z, high.z}};
}

/// The sideways position at which a camera at `depth`, at or behind the wedge's apex, sees equal margins. That is the
/// apex of a narrower wedge, found by interpolation, since the planes move almost linearly with the slope.
double centered(const Span& span, double depth) {
    const double excess = span.slab.width_at(depth), lack = span.wedge.width_at(depth);
    return mix(span.slab.apex_across(), span.wedge.apex_across(), excess > lack ? excess / (excess - lack) : 1.0);
}

Point<double> fitted_position(const Extent& extent, const Basis<double>& axes, Vector2<double> slopes) {
    const Span wide = span_of(extent, axes.x, axes.z, slopes.x), tall = span_of(extent, axes.y, axes.z, slopes.y);
    const double depth = min(wide.wedge.apex_depth(), tall.wedge.apex_depth());
    return as<Point>(to_world(axes, Vector<double>{centered(wide, depth), centered(tall, depth), depth}));
}

Vector2<double> slopes_for(Vector2<double> sides) { return sides * (lens_slope / max(sides.x, sides.y)); }

/// The tightest view, at the scene's own aspect ratio but no narrower than 0.64 and no wider than 10.
TightView tight_view(const Extent& extent, const Frame<double>& pose) {
    const Vector<double> size = diagonal(extent.along(pose.axes));
    const Vector2<double> slopes = slopes_for({max(size.x, 0.64 * size.y), max(size.y, 0.1 * size.x)});
    return {to_local(pose, fitted_position(extent, pose.axes, slopes * frame_fill)), slopes};
}

}  // namespace

Camera frame_automatically(const Scene& scene, std::optional<Viewpoint> viewpoint) {
    const Extent extent(scene);
    const Basis<double> level = axis_change(conventions::gltf, scene.convention);
    const Box<double> bounds = extent.along(level);
    const double size = length(diagonal(bounds));
    if (!viewpoint) {
        const auto front = flat_front(extent, level, diagonal(bounds));
        viewpoint = front ? viewpoint_facing(*front) : viewpoint_of_solid(diagonal(bounds));
    }
    const Basis<double> axes = level * rotation_degrees<double>({0, 1, 0}, viewpoint->azimuth) *
                               rotation_degrees<double>({1, 0, 0}, -viewpoint->elevation) *
                               rest_axes(conventions::gltf);

    const Vector2<double> sides{static_cast<double>(scene.image.width), static_cast<double>(scene.image.height)};
    const Vector2<double> slopes = slopes_for(sides);
    const Point<double> middle = to_world(Frame<double>{.axes = level}, center(bounds));
    const Point<double> fitted = size > 0 ? fitted_position(extent, axes, slopes * frame_fill) : middle - axes.z * 10.0;
    // Keep a least distance, or a long thin model that points at the camera would touch it.
    const double distance = max(dot(middle - fitted, axes.z), 0.6 * size);
    const Frame<double> pose{fitted - axes.z * (distance - dot(middle - fitted, axes.z)), axes};
    return {.name = std::string(automatic_camera_name),
            .pose = pose,
            .projection = Perspective{.fov_degrees = 2 * to_degrees(arctan2(slopes.y, 1.0))},
            .focus_distance = distance,
            .near = min(Camera{}.near, distance / 100),
            .far = max(Camera{}.far, distance + size),
            .tight_view = size > 0 ? std::optional(tight_view(extent, pose)) : std::nullopt};
}

}  // namespace glimt
