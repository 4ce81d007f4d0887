#include <glimt/camera/view.h>
#include <glimt/render/shadow_fade.h>

namespace glimt {
namespace {

/// A smooth minimum of the distances from a camera-space point to the view's four sides. Zero outside.
double room_around(Point<double> p, const TightView& view) {
    const auto [x, y] = view.slopes;
    double nearness = 0;
    for (const Vector<double> inward : {Vector<double>{1, 0, x}, {-1, 0, x}, {0, 1, y}, {0, -1, y}}) {
        const double inside = dot(inward, p - view.eye);
        if (!(inside > 0)) return 0;
        nearness += 1 / square(inside);
    }
    return 1 / sqrt(nearness);
}

/// The fade's width, which grows with the distance from the ellipse under the model. `model` is the ground's frame.
double width_of_fade(const Frame<double>& model, Point<double> p) {
    const auto& [x, y, z] = model.axes;
    const Vector<double> offset = p - model.origin;
    const double radius = sqrt(square(dot(offset, x) / length_squared(x)) + square(dot(offset, y) / length_squared(y)));
    return 0.2 * max(max(length(x), length(y)), length(z) / 2) + (radius > 1 ? length(offset) * (1 - 1 / radius) : 0);
}

/// An extra fade at the border, for frames narrower than the tight view. The outermost pixels keep no shadow.
double border_fade(const Viewport<double>& frame, Vector2<double> point) {
    const double inside = min(min(point.x, frame.width - point.x), min(point.y, frame.height - point.y)) - 0.5;
    return smoothstep(0, 0.04 * min(frame.width, frame.height), inside);
}

}  // namespace

std::function<double(Vector2<double>)> shadow_fade(const Scene& scene) {
    const bool shows_sky = !scene.image.transparent && !scene.image.background;
    if (!scene.has_studio_ground || shows_sky) return {};
    const Camera& camera = scene.cameras.front();
    if (!camera.tight_view) return {};
    return [view = make_view(camera, scene.image), tight = *camera.tight_view,
            model = scene.objects.back().placement](Vector2<double> point) {
        const Vector<double> up = direction_of(model.axes.z);
        const Ray<double> ray = central_ray(view, point).value_or(Ray<double>{});
        if (!(dot(ray.direction, up) < 0)) return 0.0;
        const Point<double> p = at(ray, dot(model.origin - ray.origin, up) / dot(ray.direction, up));
        const double room = room_around(to_local(view.start, p), tight);
        return smoothstep(0, width_of_fade(model, p), room) * border_fade(view.viewport, point);
    };
}

}  // namespace glimt
