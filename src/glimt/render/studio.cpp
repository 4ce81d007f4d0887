#include <glimt/camera/extent.h>
#include <glimt/camera/framing.h>
#include <glimt/image/read.h>
#include <glimt/render/cameras.h>
#include <glimt/render/soft_boxes.h>
#include <glimt/render/studio.h>

namespace glimt {
namespace {

constexpr Rgb<float> backdrop_color = grey(0.87f);
constexpr Rgb<float> ground_albedo = grey(0.68f);
/// Of the frame's shorter side.
constexpr float shadow_margin_share = 0.14f;

/// The axes of a map whose middle lies ahead, level, and unmirrored to a camera with these axes.
Basis<double> map_axes(Vector<double> ahead, Vector<double> up, const Basis<double>& camera) {
    const Vector<double> right = cross(ahead, up);
    return {mirrors(camera) ? -right : right, up, -ahead};
}

/// They turn with the camera, and over if it looks from below.
EnvironmentLight soft_light(const Basis<double>& camera, Vector<double> up) {
    const auto level = [&](Vector<double> v) { return v - up * dot(v, up); };
    const Vector<double> top = dot(camera.z, up) > 0.5 ? -up : up;
    const Vector<double> ahead = direction_of(level(camera.z), direction_of(level(-camera.y)));
    return {.map = std::make_shared<const Image>(soft_box_map()), .axes = map_axes(ahead, top, camera)};
}

/// Unless it would hide the model from the camera.
void add_ground(Scene& scene, Point<double> eye) {
    constexpr double gap = 1e-4;  // Of the model's size. It keeps a flat base clear of the ground.
    const Basis<double> axes = basis_around(scene.convention.up);
    const Box<double> bounds = Extent(scene).along(axes);
    const Point<double> middle = center(bounds);
    const Point<double> foot{middle.x, middle.y, bounds.min.z - gap * length(diagonal(bounds))};
    if (is_empty(bounds) || dot(as<Vector>(eye), axes.z) <= foot.z) return;
    scene.objects.push_back(
        {.name = "studio ground",
         .parts = {{static_cast<uint32_t>(scene.shapes.size()), static_cast<uint32_t>(scene.materials.size())}},
         .placement = {to_world(Frame<double>{.axes = axes}, foot), axes},
         .role = Role::ShadowCatcher});
    scene.shapes.emplace_back(UnboundedPlane{});
    scene.materials.push_back({.name = "studio ground", .surface = DiffuseSurface{.reflectance = {ground_albedo}}});
}

}  // namespace

void set_up_axis(Scene& scene, Vector<double> up) {
    Convention& world = scene.convention;
    const Basis<double> turn =
        rotation_degrees(direction_of(cross(world.up, up), world.right), 90 * (1 - dot(world.up, up)));
    for (Vector<double>* axis : {&world.right, &world.up, &world.forward}) *axis = to_world(turn, *axis);
}

void set_up_studio(Scene& scene, bool with_ground) {
    scene.cameras = cameras_of(scene);
    scene.image.tone_map = ToneMap::Neutral;
    if (!scene.lights.empty()) return;
    const Frame<double> pose = scene.cameras.front().pose;
    scene.lights.push_back({.name = "studio light", .source = soft_light(pose.axes, scene.convention.up)});
    scene.image.background = backdrop_color;
    scene.glow_counts_as_light = false;
    if (scene.cameras.front().name == automatic_camera_name) {
        scene.image.shadow_margin =
            shadow_margin_share * static_cast<float>(min(scene.image.width, scene.image.height));
    }
    if (with_ground) add_ground(scene, pose.origin);
}

void light_with_map(Scene& scene, const std::filesystem::path& file) {
    std::erase_if(scene.lights, is_environment);
    const Convention& world = scene.convention;
    const Basis<double> camera = scene.cameras.empty() ? rest_axes(world) : scene.cameras.front().pose.axes;
    scene.lights.push_back({.name = "environment",
                            .source = EnvironmentLight{.map = std::make_shared<const Image>(read_image(file)),
                                                       .axes = map_axes(world.forward, world.up, camera)}});
    scene.sources.push_back(file.string());
}

void adjust_environment(Scene& scene, double degrees, float strength) {
    for (Light& light : scene.lights) {
        if (auto* environment = std::get_if<EnvironmentLight>(&light.source)) {
            environment->axes = rotation_degrees(scene.convention.up, degrees) * environment->axes;
            environment->radiance = environment->radiance * strength;
        }
    }
}

}  // namespace glimt
