#include <glimt/camera/extent.h>
#include <glimt/camera/framing.h>
#include <glimt/light/environment.h>
#include <glimt/render/cameras.h>
#include <glimt/scene/area_lights.h>
#include <glimt/studio/backdrop.h>
#include <glimt/studio/looks.h>
#include <glimt/studio/studio.h>

#include <algorithm>
#include <mutex>
#include <utility>

namespace glimt {
namespace {

/// The axes of a map whose middle lies ahead, level, and unmirrored to a camera with these axes.
Basis<double> map_axes(Vector<double> ahead, Vector<double> up, const Basis<double>& camera) {
    const Vector<double> right = cross(ahead, up);
    return {mirrors(camera) ? -right : right, up, -ahead};
}

/// An environment light that turns with the camera.
EnvironmentLight studio_light(StudioLook look, const Basis<double>& camera, Vector<double> top) {
    const auto level = [&](Vector<double> v) { return v - top * dot(v, top); };
    const Vector<double> ahead = direction_of(level(camera.z), direction_of(level(-camera.y)));
    return {.map = map_of_look(look), .axes = map_axes(ahead, top, camera)};
}

/// The albedo with which a ground reflects as much light as the lower half of the map, which it hides, would give.
Rgb<float> albedo_under(const EnvironmentLight& light) {
    const ImageView map = view_of({.image = light.map});
    Rgb<double> above, below;
    for (int row = 0; row < map.height; ++row) {
        const double v = (row + 0.5) / map.height;
        const SinCos<double> polar = sin_cos_turns(v / 2);
        Rgb<double>& sum = polar.cos > 0 ? above : below;
        for (int column = 0; column < map.width; ++column) {
            const double u = (column + 0.5) / map.width;
            const Rgb<float> color = nearest_texel(map, {static_cast<float>(u), static_cast<float>(v)});
            sum = sum + cast<double>(color) * (polar.sin * abs(polar.cos));
        }
    }
    const auto ratio = [](double part, double whole) { return whole > part ? max(part, 0.0) / whole : 1.0; };
    return cast<float>(Rgb<double>{ratio(below.r, above.r), ratio(below.g, above.g), ratio(below.b, above.b)});
}

/// It is kept, since a program may set up thousands of views.
Rgb<float> albedo_under(StudioLook look) {
    static std::array<std::once_flag, studio_look_names.size()> is_known;
    static std::array<Rgb<float>, studio_look_names.size()> albedos;
    const auto index = static_cast<size_t>(look);
    std::call_once(is_known[index], [&] { albedos[index] = albedo_under(EnvironmentLight{.map = map_of_look(look)}); });
    return albedos[index];
}

/// The frame of a ground plane just under the model, in which the model spans -1 to 1 in x and y, and 0 to 1 in z. Its
/// x is the camera's. Empty if the ground would hide the model.
std::optional<Frame<double>> ground_under(const Scene& scene, const Frame<double>& camera) {
    constexpr double gap = 1e-4;  // Relative to the model's size. It keeps a flat base off the ground.
    const Vector<double> up = scene.convention.up;
    const Vector<double> right = direction_of(camera.axes.x - up * dot(camera.axes.x, up), basis_around(up).x);
    const Basis<double> axes{right, cross(up, right), up};
    const Box<double> bounds = Extent(scene).along(axes);
    const Point<double> middle = center(bounds);
    const Point<double> foot{middle.x, middle.y, bounds.min.z - gap * length(diagonal(bounds))};
    if (is_empty(bounds) || dot(as<Vector>(camera.origin), up) <= foot.z) return std::nullopt;
    const Vector<double> size = diagonal(bounds) + Vector<double>{1, 1, 1} * max(gap * length(diagonal(bounds)), 1e-30);
    return Frame<double>{to_world(Frame<double>{.axes = axes}, foot),
                         {right * (size.x / 2), axes.y * (size.y / 2), up * size.z}};
}

void add_ground(Scene& scene, const Frame<double>& placement, Rgb<float> albedo) {
    scene.objects.push_back(
        {.name = "studio ground",
         .parts = {{static_cast<uint32_t>(scene.shapes.size()), static_cast<uint32_t>(scene.materials.size())}},
         .placement = placement,
         .role = Role::ShadowCatcher});
    scene.shapes.emplace_back(UnboundedPlane{});
    scene.materials.push_back({.name = "studio ground", .surface = DiffuseSurface{.reflectance = {albedo}}});
    scene.has_studio_ground = true;
}

bool is_specular(const Material& material) {
    constexpr float polished = 0.1f;
    const auto is_smooth = [](const Alpha& alpha) { return max(alpha.u, alpha.v) <= 2 * square(polished); };
    if (const auto* metal = std::get_if<ConductorSurface>(&material.surface)) return is_smooth(metal->alpha);
    if (const auto* glass = std::get_if<DielectricSurface>(&material.surface)) return is_smooth(glass->alpha);
    const auto* surface = std::get_if<PrincipledSurface>(&material.surface);
    const auto is_full = [](const ShaderParam& param) { return !param.texture && mean(param.value) > 0.99f; };
    return surface != nullptr && max_component(surface->roughness.value) <= polished &&
           max_component(surface->sheen_color.value) == 0 &&
           (is_full(surface->metallic) || is_full(surface->transmission));
}

}  // namespace

void set_up_axis(Scene& scene, Vector<double> up) {
    Convention& world = scene.convention;
    const Basis<double> turn =
        rotation_degrees(direction_of(cross(world.up, up), world.right), 90 * (1 - dot(world.up, up)));
    for (Vector<double>* axis : {&world.right, &world.up, &world.forward}) *axis = to_world(turn, *axis);
}

bool has_own_light(const Scene& scene) {
    const auto shows_lights = [&](const Part& part) { return !is_specular(scene.materials[part.material]); };
    if (std::ranges::any_of(scene.lights,
                            [](const Light& light) { return has_surface(light) || is_environment(light); }))
        return true;
    return !scene.lights.empty() &&
           (scene.objects.empty() || std::ranges::any_of(scene.objects, [&](const Object& object) {
                return std::ranges::any_of(object.parts, shows_lights);
            }));
}

bool set_up_studio(Scene& scene, const StudioOptions& options) {
    const bool has_look = options.look.has_value();
    if (!options.environment && !has_look && !has_own_light(scene)) scene.lights.clear();
    const bool has_sky = !options.environment && std::ranges::any_of(scene.lights, [](const Light& light) {
        return is_environment(light) && std::get<EnvironmentLight>(light.source).sun;
    });
    const bool is_lit = !scene.lights.empty() && !has_look && !has_sky;
    scene.cameras = cameras_of(scene);
    if (options.environment) light_with_map(scene, options.environment);
    if (is_lit) return false;

    const StudioLook look = options.look.value_or(StudioLook::Soft);
    const Frame<double> pose = scene.cameras.front().pose;
    const std::optional<Frame<double>> ground = ground_under(scene, pose);
    if (!options.environment && !has_sky) {
        const Vector<double> up = scene.convention.up;
        const Frame<double> lit_for = options.lit_for.value_or(pose);
        const bool sees_underside = dot(lit_for.axes.z, up) > 0.5 && !ground_under(scene, lit_for);
        std::erase_if(scene.lights, is_environment);
        scene.lights.push_back(
            {.name = "studio light", .source = studio_light(look, lit_for.axes, sees_underside ? -up : up)});
    }
    if (!options.environment && !scene.image.background)
        scene.image.background = look == StudioLook::Dramatic ? grey(0.012f) : backdrop_for(scene);
    if (!ground || !options.has_ground) return true;
    add_ground(scene, *ground,
               options.environment ? albedo_under(std::get<EnvironmentLight>(scene.lights.back().source))
                                   : albedo_under(look));
    return true;
}

void remove_ground(Scene& scene) {
    if (!std::exchange(scene.has_studio_ground, false)) return;
    scene.objects.pop_back();
    scene.shapes.pop_back();
    scene.materials.pop_back();
}

void light_with_map(Scene& scene, std::shared_ptr<const Image> map) {
    std::erase_if(scene.lights, is_environment);
    const Convention& world = scene.convention;
    const Basis<double> camera = scene.cameras.empty() ? rest_axes(world) : scene.cameras.front().pose.axes;
    scene.lights.push_back(
        {.name = "environment",
         .source = EnvironmentLight{.map = std::move(map), .axes = map_axes(world.forward, world.up, camera)}});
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
