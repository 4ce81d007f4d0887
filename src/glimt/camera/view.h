#pragma once

#include <glimt/sampling/sphere_map.h>
#include <glimt/scene/scene.h>

#include <optional>

namespace glimt {

/// A camera fitted to an image. `T` is `double` for queries and `float` for rendering.
template <class T>
struct View {
    /// The camera's pose, moved forward by `advance`. Rays start in that plane, so that a distant camera's rays lose no
    /// precision before they reach the scene.
    Frame<T> start;
    T advance;
    /// The principal point, and a pixel's size: at unit depth, in world units if orthographic, or in a panorama's UV.
    Vector2<T> center, pixel_size;
    bool is_orthographic, is_panorama;
    Panorama::Mapping mapping;
    T lens_radius, focus_distance;
    /// As `Camera::near_clip`. `advance` must be at least this.
    T near_clip;
    /// As `Calibrated::skew`.
    T skew;
    Distortion<T> distortion;
    /// The part of the image that it fills.
    Viewport<double> viewport;
};

/// Fits a camera to an image, with an `advance` of 0.
[[nodiscard]] View<double> make_view(const Camera& camera, const ImageSettings& image);

/// Rounds a view to `float`, with `world_origin` as the origin and rays that start at a depth of `advance`.
[[nodiscard]] View<float> for_rendering(const View<double>& view, Point<double> world_origin, double advance);

/// The edges of the viewport and of `margin` more pixels, as they would be without distortion.
[[nodiscard]] ViewWindow<double> window_of(const View<double>& view, double margin = 0);

/// Projects `p` to the image. Empty beyond the distortion's valid radius, and behind the camera unless a fisheye or
/// panorama has it in its viewport.
[[nodiscard]] std::optional<Vector2<double>> to_image(const View<double>& view, Point<double> p);

/// The ray through an image point and the lens's centre. Empty beyond the distortion's valid radius or a panorama.
[[nodiscard]] std::optional<Ray<double>> central_ray(const View<double>& view, Vector2<double> point);

/// Whether a viewport contains a point. Its left and top edges are inside, and the other two are not.
[[nodiscard]] bool covers(const Viewport<double>& viewport, Vector2<double> point);

inline namespace GLIMT_ISA {

/// The direction, in the camera's axes, that lies `offset` from the middle of a panorama's unit square.
template <Real F>
[[gnu::noinline]] Vector<F> panorama_direction(Panorama::Mapping mapping, Vector2<F> offset) {
    if (mapping == Panorama::Mapping::Equirectangular) {
        const Vector<F> w = latitude_longitude_direction(Vector2<F>{offset.x + 0.5f, offset.y + 0.5f});
        return {w.x, -w.y, -w.z};
    }
    // A pixel's filter may reach over an edge. The octahedral map continues there rotated about the edge's midpoint.
    const auto fold = [](F x) { return clamp(select(abs(x) > 0.5f, copysign(F(1), x) - x, x), F(-0.5f), F(0.5f)); };
    const F x = select(abs(offset.y) > 0.5f, -fold(offset.x), fold(offset.x));
    const F y = select(abs(offset.x) > 0.5f, -fold(offset.y), fold(offset.y));
    return equal_area_direction(Vector2<F>{x + 0.5f, y + 0.5f});
}

/// The ray, with a unit direction, through the image point that lies `offset` pixels from the view's `center`.
/// `on_lens` is a point of the unit disk.
template <Real F>
Ray<F> ray_through(const View<Scalar<F>>& view, Vector2<F> offset, Vector2<F> on_lens = {}) {
    const Frame<F> frame = cast<F>(view.start);
    Vector2<F> on_image{offset.x * view.pixel_size.x, offset.y * view.pixel_size.y};
    if (view.is_panorama) [[unlikely]] {
        return {frame.origin, normalize(to_world(frame.axes, panorama_direction(view.mapping, on_image)))};
    }
    if (view.distortion.model != LensModel::Ideal) [[unlikely]] {
        on_image = undistort(view.distortion, Vector2<F>{on_image.x - on_image.y * view.skew, on_image.y});
        if (view.distortion.model == LensModel::Fisheye) {
            return {frame.origin, normalize(to_world(frame.axes, fisheye_direction(on_image)))};
        }
    }
    const Vector2<F> lens = on_lens * view.lens_radius;
    const Vector2<F> slope = (view.is_orthographic ? Vector2<F>{} : on_image) - lens * (1 / view.focus_distance);
    const Vector2<F> start = (view.is_orthographic ? on_image : Vector2<F>{}) + lens + slope * view.advance;
    return {to_world(frame, Point<F>{start.x, start.y, F(0)}),
            normalize(to_world(frame.axes, Vector<F>{slope.x, slope.y, F(1)}))};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
