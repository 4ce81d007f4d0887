#include <glimt/displacement/dicing_camera.h>
#include <glimt/scene/light.h>

namespace glimt {

DicingCamera dicing_camera(const View<double>& view, bool turns) {
    const auto [left, right, bottom, top] = window_of(view);
    const double spread = sqrt(square(max(-left, right)) + square(max(-bottom, top)));
    const double pixel = min(abs(view.pixel_size.x), abs(view.pixel_size.y));
    DicingCamera camera{
        view.start.origin, view.start.axes.z, 0, view.is_panorama ? 2 * pi<double> * pixel : pixel, 0, spread};
    if (view.is_orthographic) {
        std::swap(camera.pixel_width, camera.pixel_angle);
        std::swap(camera.radius, camera.slope);
    }
    if (turns || view.is_panorama || view.distortion.model != LensModel::Ideal)
        camera.radius = camera.slope = infinity<double>;
    return camera;
}

DicingCamera transformed(DicingCamera camera, const Frame<double>& transform) {
    const double scale = scale_of(transform);
    return {to_world(transform, camera.position),
            direction_of(to_world(transform.axes, camera.forward)),
            camera.pixel_width * scale,
            camera.pixel_angle,
            camera.radius * scale,
            camera.slope};
}

double pixels_along(const DicingCamera& camera, Point<double> a, Point<double> b) {
    const Vector<double> edge = b - a, to_middle = (a - camera.position) + edge / 2.0;
    const double size = length(edge), distance = length(to_middle), depth = dot(to_middle, camera.forward);
    const double pixel = camera.pixel_width + camera.pixel_angle * max(distance - size / 2, 0.0);
    if (camera.radius == infinity<double>) return size / pixel;
    const double aside = safe_sqrt(square(distance) - square(depth));
    if (aside - size > 1.1 * (camera.radius + camera.slope * (depth + size))) return size / 8 / pixel;
    // An edge along the line of sight looks short, but its ups and downs still shade the surface.
    const Vector<double> sight = camera.pixel_angle > 0 ? to_middle / distance : camera.forward;
    return max(length(cross(edge, sight)), size / 4) / pixel;
}

}  // namespace glimt
