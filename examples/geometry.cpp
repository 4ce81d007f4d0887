// Places a turret on a tank, finds its pixel, and picks it again with a ray.

#include <glimt/geometry/geometry.h>

#include <cstdio>

int main() {
    using namespace glimt;
    const Convention world = conventions::ros;

    const Frame<double> tank{.origin = {10, 5, 0}, .axes = rotation_degrees(world.up, 90)};
    const Sphere<double> turret{.center = to_world(tank, Point<double>{0, 2, 1}), .radius = 0.5};
    const Point<double> in_unreal = convert(turret.center, world, conventions::unreal);
    std::printf("turret at %g %g %g\n", turret.center.x, turret.center.y, turret.center.z);
    std::printf("in Unreal at %g %g %g\n", in_unreal.x, in_unreal.y, in_unreal.z);

    const Viewport<double> image{.width = 800, .height = 600};
    const Frame<double> pose = look_at({0, 5, 1}, turret.center, world.up, hand_of(world)).pose;
    const auto lens = perspective_matrix(perspective_window(40.0, aspect(image)), 0.1, 100, ClipSpace::Vulkan);
    if (!lens) return 1;
    const Projector<double> camera{pose, *lens, ClipSpace::Vulkan, image};

    const auto seen = to_screen(camera, turret.center);
    if (!seen) return 1;
    std::printf("pixel %g %g, depth %g\n", seen->pixel.x, seen->pixel.y, seen->depth);

    const auto ray = ray_through(camera, seen->pixel);
    if (!ray) return 1;
    if (const auto t = intersect(*ray, turret)) std::printf("hit at depth %g\n", *t);
}
