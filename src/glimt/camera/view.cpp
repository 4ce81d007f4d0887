#include <glimt/camera/view.h>

namespace glimt {
namespace {

double pixel_size(const Orthographic& projection, int /*width*/, int height) { return projection.height / height; }

double pixel_size(const Perspective& projection, int width, int height) {
    const SinCos<double> half = sin_cos_degrees(projection.fov_degrees / 2);
    return 2 * half.sin / half.cos / (projection.across == Perspective::Across::Height ? height : min(width, height));
}

Vector2<float> to_float(Vector2<double> v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

}  // namespace

View<double> make_view(const Camera& camera, int width, int height) {
    const double size =
        std::visit([&](const auto& kind) { return pixel_size(kind, width, height); }, camera.projection);
    return {.start = camera.pose,
            .advance = 0,
            .center = {width / 2.0, height / 2.0},
            .pixel_size = {size, size},
            .is_orthographic = std::holds_alternative<Orthographic>(camera.projection),
            .lens_radius = camera.lens_radius,
            .focus_distance = camera.focus_distance};
}

View<float> for_rendering(const View<double>& view, Point<double> anchor, const Box<float>& bounds) {
    const Point<double> eye = as<Point>(view.start.origin - anchor);
    const Vector<double> forward = view.start.axes.z;
    const Box<double> box{cast<double>(bounds.min), cast<double>(bounds.max)};
    const double clearance = dot(center(box) - eye, forward) - length(diagonal(box));
    const double advance = is_empty(box) ? 0 : max(clearance, 0.0);
    return {.start = cast<float>(Frame<double>{eye + forward * advance, view.start.axes}),
            .advance = static_cast<float>(advance),
            .center = to_float(view.center),
            .pixel_size = to_float(view.pixel_size),
            .is_orthographic = view.is_orthographic,
            .lens_radius = static_cast<float>(view.lens_radius),
            .focus_distance = static_cast<float>(view.focus_distance)};
}

}  // namespace glimt
