#include <glimt/image/color_space.h>
#include <glimt/image/picture.h>
#include <glimt/io/json/sections.h>

namespace glimt::json {
namespace {

Rgb<float> read_amount(const Value& light, std::string_view key) {
    const std::optional<Value> amount = light.find(key);
    return amount ? read_rgb(*amount, non_negative) : grey(1.0f);
}

Vector<double> read_direction(const Value& light, const Convention& world) {
    const std::optional<Value> direction = light.find("direction");
    return direction ? direction->direction() : Vector<double>{} - world.up;
}

Vector<double> read_beam(const Value& light, Point<double> position, const Convention& world) {
    light.exclude("direction", {"target"});
    const std::optional<Value> target = light.find("target");
    return target ? read_aim(*target, position) : read_direction(light, world);
}

/// Of a latitude-longitude map, whose middle lies forward and whose top is up.
Basis<double> read_map_axes(const Value& light, const Convention& world) {
    const Basis<double> axes{world.right, world.up, -world.forward};
    const std::optional<Value> rotate = light.find("rotate");
    return rotate ? read_rotation(*rotate, world) * axes : axes;
}

std::shared_ptr<const Image> read_map(const Value& light, Context& context) {
    const std::optional<Value> file = light.find("file");
    if (!file) throw Error(light.location(), R"(this light needs the "file" of an image)");
    return in_rec709(file->image(context.builder, grey(1.0f)));
}

EnvironmentLight read_environment(const Value& light, Context& context) {
    const auto strength = static_cast<float>(light.number_or("strength", 1, non_negative));
    return {.radiance = read_amount(light, "radiance") * strength,
            .map = light.find("file") ? read_map(light, context) : nullptr,
            .axes = read_map_axes(light, context.world)};
}

SpotLight read_spot(const Value& light, const Convention& world) {
    const Point<double> position = light.point_or("position", {});
    const double outer_degrees = light.number_or("degrees", 60, {0, 360, true}) / 2;
    return {.position = position,
            .direction = read_beam(light, position, world),
            .intensity = read_amount(light, "intensity"),
            .inner_degrees = outer_degrees * (1 - light.number_or("softness", 0.15, fraction)),
            .outer_degrees = outer_degrees,
            .range = light.number_or("range", infinity<double>, positive)};
}

MappedLight read_projector(const Value& light, Context& context) {
    const Convention& world = context.world;
    const Point<double> position = light.point_or("position", {});
    const std::optional<Value> up = light.find("up");
    const Aim<double> aim = look_at(Point<double>{}, as<Point>(read_beam(light, position, world)),
                                    up ? up->direction() : world.up, hand_of(world), world.forward);
    return {.pose = {position, aim.pose.axes},
            .intensity = read_amount(light, "intensity"),
            .map = read_map(light, context),
            .fov_degrees = light.number_or("degrees", 60, {0, 180, true})};
}

}  // namespace

std::string read_light_group(const Value& owner) {
    constexpr size_t longest = 48;  // Blender cuts longer layer names short.
    const std::optional<Value> group = owner.find("group");
    if (!group) return {};
    const std::string& name = group->text();
    if (name.size() > longest || !is_layer_name(name)) {
        group->fail("must be 1 to 48 letters, digits, hyphens and underscores, since it names a layer and a file");
    }
    return name;
}

Light read_light(const Value& light, Context& context) {
    const Words common{"type", "name", "group"};
    const std::string type =
        light.type("light type", {"environment", "point", "spot", "sun", "projector", "goniometric"});
    if (type == "environment") {
        light.allow_keys("an environment light", common, {"radiance", "file", "strength", "rotate"});
        return {.source = read_environment(light, context)};
    }
    if (type == "point") {
        light.allow_keys("a point light", common, {"position", "intensity", "range"});
        return {.source = PointLight{light.point_or("position", {}), read_amount(light, "intensity"),
                                     light.number_or("range", infinity<double>, positive)}};
    }
    if (type == "spot") {
        light.allow_keys("a spot light", common,
                         {"position", "direction", "target", "intensity", "degrees", "softness", "range"});
        return {.source = read_spot(light, context.world)};
    }
    if (type == "projector") {
        light.allow_keys("a projector", common,
                         {"position", "direction", "target", "up", "intensity", "degrees", "file"});
        return {.source = read_projector(light, context)};
    }
    if (type == "goniometric") {
        light.allow_keys("a goniometric light", common, {"position", "rotate", "intensity", "file"});
        return {.source = MappedLight{{light.point_or("position", {}), read_map_axes(light, context.world)},
                                      read_amount(light, "intensity"),
                                      read_map(light, context),
                                      MappedLight::Layout::LatitudeLongitude}};
    }
    light.allow_keys("a sun", common, {"direction", "irradiance", "degrees"});
    return {.source = SunLight{read_direction(light, context.world), read_amount(light, "irradiance"),
                               light.number_or("degrees", 0, {0, 180})}};
}

}  // namespace glimt::json
