#include <glimt/camera/framing.h>
#include <glimt/camera/view.h>
#include <glimt/render/shadow_fade.h>

namespace glimt {
namespace {

/// The tangents of half the view that the shadow may fill. In `model`'s axes, the model is from -1 to 1 in x and y, and
/// from 0 to 1 in z.
Vector2<double> room_for_shadow(const View<double>& view, const Frame<double>& model) {
    const ViewWindow<double> window = window_of(view, -0.5);  // The outermost pixels keep none.
    const Vector<double> middle = as<Vector>(to_local(view.start, model.origin + model.axes.z / 2));
    const auto spread = [&](Vector<double> axis) {
        const Vector<double> reach = abs(to_local(model.axes, axis));
        return (reach.x + reach.y + reach.z / 2) / (frame_fill * middle.z);
    };
    return {min(window.right, max(window.top, spread(view.start.axes.x))),
            min(window.top, max(window.right, spread(view.start.axes.y)))};
}

}  // namespace

std::function<double(Vector2<double>)> shadow_fade(const Scene& scene) {
    if (!scene.has_studio_ground || scene.cameras.front().name != automatic_camera_name) return {};
    const View<double> view = make_view(scene.cameras.front(), scene.image);
    const Frame<double> model = scene.objects.back().placement;
    const Vector<double> up = direction_of(model.axes.z);
    const Vector2<double> room = room_for_shadow(view, model);
    const double narrowest = 0.16 * max(length(model.axes.x), max(length(model.axes.y), length(model.axes.z) / 2));

    return [=](Vector2<double> point) {
        const auto& [eye, camera] = view.start;
        const Vector<double> direction = central_ray(view, point).value_or(Ray<double>{}).direction;
        if (!(dot(direction, up) < 0)) return 0.0;
        const Vector<double> from_eye = direction * (dot(model.origin - eye, up) / dot(direction, up));

        // The distance to the room's edge, with its corners rounded. It is measured along the ground.
        double nearness = 0;
        for (const Vector<double> inward : {camera.z * room.x + camera.x, camera.z * room.x - camera.x,
                                            camera.z * room.y + camera.y, camera.z * room.y - camera.y}) {
            if (!(dot(inward, from_eye) > 0)) return 0.0;
            nearness += length_squared(inward - up * dot(inward, up)) / square(dot(inward, from_eye));
        }
        // The further from the ellipse under the model, the wider the fade.
        const Vector<double> offset = eye + from_eye - model.origin;
        const auto along = [&](Vector<double> axis) { return square(dot(offset, axis) / length_squared(axis)); };
        const double beyond = length(offset) * max(1 - 1 / sqrt(along(model.axes.x) + along(model.axes.y)), 0.0);
        const double t = min(1 / (sqrt(nearness) * (narrowest + 2 * beyond)), 1.0);
        return t * t * (3 - 2 * t);
    };
}

}  // namespace glimt
