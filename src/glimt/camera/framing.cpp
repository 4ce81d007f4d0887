#include <glimt/camera/framing.h>

namespace glimt {

Camera frame_automatically(const Box<double>& bounds, double aspect, const Convention& world) {
    constexpr double margin = 1.1;
    const Perspective lens;
    const Point<double> middle = center(bounds);
    const Vector<double> half = length(diagonal(bounds)) > 0 ? diagonal(bounds) / 2.0 : Vector<double>{1, 1, 1};
    const Basis<double> axes =
        axis_change(conventions::gltf, world) * look_at<double>({0.55, 0.4, 1}, {}, {0, 1, 0}).pose.axes;

    const SinCos<double> angle = sin_cos_degrees(lens.fov_degrees / 2);
    const double slope = angle.sin / angle.cos / margin;
    double distance = 0;
    for (const double x : {-half.x, half.x}) {
        for (const double y : {-half.y, half.y}) {
            for (const double z : {-half.z, half.z}) {
                const Vector<double> corner = to_local(axes, Vector<double>{x, y, z});
                distance = max(distance, max(abs(corner.x) / aspect, abs(corner.y)) / slope - corner.z);
            }
        }
    }
    return {.name = "automatic",
            .pose = {middle - axes.z * distance, axes},
            .projection = lens,
            .focus_distance = distance,
            .near = min(Camera{}.near, distance / 100),
            .far = max(Camera{}.far, distance + length(half) * margin)};
}

}  // namespace glimt
