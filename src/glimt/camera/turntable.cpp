#include <glimt/camera/extent.h>
#include <glimt/camera/turntable.h>

namespace glimt {
namespace {

/// A frame at the scene's centre, with z up.
Frame<double> hub_of(const Scene& scene, const Extent& extent) {
    const Basis<double> axes = basis_around(scene.convention.up);
    const Box<double> bounds = extent.along(axes);
    return {is_empty(bounds) ? Point<double>{} : to_world(Frame<double>{.axes = axes}, center(bounds)), axes};
}

}  // namespace

Camera frame_all_round(const Scene& scene, Viewpoint viewpoint) {
    constexpr int looks = 6;
    constexpr double step_degrees = 90.0 / looks;
    const Extent extent(scene);
    const Frame<double> hub = hub_of(scene, extent);
    double radius = 0, height = 0;
    for (int look = 0; look < looks; ++look) {
        const Basis<double> axes = hub.axes * rotation_degrees<double>({0, 0, 1}, look * step_degrees);
        const Box<double> bounds = extent.along(axes);
        if (is_empty(bounds)) return frame_automatically(scene, viewpoint);
        const Point<double> middle = as<Point>(to_local(axes, as<Vector>(hub.origin)));
        const Vector<double> reach = max(bounds.max - middle, middle - bounds.min);
        radius = max(radius, max(reach.x, reach.y) / sin_cos_degrees(step_degrees / 2).cos);
        height = reach.z;
    }
    const double size = max(max(radius, height), 1e-12);
    radius = max(radius, 1e-3 * size);
    height = max(height, 1e-3 * size);
    const Scene swept{.convention = scene.convention,
                      .image = scene.image,
                      .shapes = {ExactCylinder{radius, -height, height}},
                      .objects = {{.parts = {{}}, .placement = hub}}};
    Camera camera = frame_automatically(swept, viewpoint);
    camera.target = hub.origin;
    return camera;
}

void add_turntable(Scene& scene, double seconds, bool takes_environments_along) {
    constexpr int quarters = 4;
    Camera& camera = scene.cameras.front();
    const Point<double> pivot = camera.target ? *camera.target : hub_of(scene, Extent(scene)).origin;
    MovingNode& spin = scene.animation.nodes.emplace_back(MovingNode{.rest = {.translation = as<Vector>(pivot)}});
    for (int quarter = 0; quarter <= 2 * quarters; ++quarter) {  // Two turns, for a shutter that closes in the second.
        const auto [x, y, z, w] = to_quaternion(AxisAngle<double>{scene.convention.up, 90.0 * (quarter % quarters)});
        spin.rotation.times.push_back(seconds * quarter / quarters);
        spin.rotation.values.insert(spin.rotation.values.end(), {x, y, z, w});
    }
    const TransformChain table{static_cast<uint32_t>(scene.animation.nodes.size() - 1),
                               Frame<double>{as<Point>(-as<Vector>(pivot))}};
    camera.chain = table * chain_or(camera.chain, camera.pose);
    for (Light& light : scene.lights) {
        if (takes_environments_along && std::holds_alternative<EnvironmentLight>(light.source)) light.chain = table;
    }
}

}  // namespace glimt
