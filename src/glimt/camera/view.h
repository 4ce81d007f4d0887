#pragma once

#include <glimt/geometry/box.h>
#include <glimt/sampling/warp.h>
#include <glimt/scene/camera.h>

namespace glimt {

/// A camera fitted to an image. `T` is `double` for queries and `float` for rendering.
template <class T>
struct View {
    /// The camera's pose, moved `advance` along its axis. Rays start in that plane, so that a far camera's rays are
    /// not blurred by rounding before they reach the scene.
    Frame<T> start;
    T advance;
    /// The image point on the axis, and a pixel's size: at unit depth, or anywhere if orthographic.
    Vector2<T> center, pixel_size;
    bool is_orthographic;
    T lens_radius, focus_distance;
};

[[nodiscard]] View<double> make_view(const Camera& camera, int width, int height);

/// The view in a world whose origin is at `anchor`, for surfaces that all lie within `bounds` there. If the bounds are
/// empty, surfaces may be anywhere.
[[nodiscard]] View<float> for_rendering(const View<double>& view, Point<double> anchor, const Box<float>& bounds);

inline namespace GLIMT_ISA {

/// The ray, with a unit direction, through the image point that lies `offset` pixels from the view's `center`.
/// `on_lens` is a point of the unit disk.
template <Real F>
Ray<F> ray_through(const View<Scalar<F>>& view, Vector2<F> offset, Vector2<F> on_lens = {}) {
    const Vector2<F> on_image{offset.x * view.pixel_size.x, offset.y * view.pixel_size.y};
    const Vector2<F> lens = on_lens * view.lens_radius;
    const Vector2<F> slope = (view.is_orthographic ? Vector2<F>{} : on_image) - lens * (1 / view.focus_distance);
    const Vector2<F> start = (view.is_orthographic ? on_image : Vector2<F>{}) + lens + slope * view.advance;
    const Frame<F> frame = cast<F>(view.start);
    return {to_world(frame, Point<F>{start.x, start.y, F(0)}),
            normalize(to_world(frame.axes, Vector<F>{slope.x, slope.y, F(1)}))};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
