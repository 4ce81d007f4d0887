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

EnvironmentLight read_environment(const Value& light, Context& context) {
    const Convention& world = context.world;
    const auto strength = static_cast<float>(light.number_or("strength", 1, non_negative));
    EnvironmentLight environment{.radiance = read_amount(light, "radiance") * strength,
                                 .axes = {world.right, world.up, -world.forward}};
    if (const auto rotate = light.find("rotate")) environment.axes = read_rotation(*rotate, world) * environment.axes;
    if (const auto file = light.find("file")) {
        environment.map = file->read_file_with([&](const auto& path) { return context.builder.image(path); });
    }
    return environment;
}

SpotLight read_spot(const Value& light, const Convention& world) {
    light.exclude("direction", {"target"});
    const Point<double> position = light.point_or("position", {});
    const std::optional<Value> target = light.find("target");
    const double outer_degrees = light.number_or("degrees", 60, {0, 360, true}) / 2;
    return {.position = position,
            .direction = target ? read_aim(*target, position) : read_direction(light, world),
            .intensity = read_amount(light, "intensity"),
            .inner_degrees = outer_degrees * (1 - light.number_or("softness", 0.15, fraction)),
            .outer_degrees = outer_degrees};
}

}  // namespace

Light read_light(const Value& light, Context& context) {
    const Words common{"type", "name"};
    const std::string type = light.type("light type", {"environment", "point", "spot", "sun"});
    if (type == "environment") {
        light.allow_keys("an environment light", common, {"radiance", "file", "strength", "rotate"});
        return {.source = read_environment(light, context)};
    }
    if (type == "point") {
        light.allow_keys("a point light", common, {"position", "intensity"});
        return {.source = PointLight{light.point_or("position", {}), read_amount(light, "intensity")}};
    }
    if (type == "spot") {
        light.allow_keys("a spot light", common,
                         {"position", "direction", "target", "intensity", "degrees", "softness"});
        return {.source = read_spot(light, context.world)};
    }
    light.allow_keys("a sun", common, {"direction", "irradiance", "degrees"});
    return {.source = SunLight{read_direction(light, context.world), read_amount(light, "irradiance"),
                               light.number_or("degrees", 0, {0, 180})}};
}

}  // namespace glimt::json
