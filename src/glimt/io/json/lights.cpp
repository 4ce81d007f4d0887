#include <glimt/image/color_space.h>
#include <glimt/image/picture.h>
#include <glimt/io/json/sections.h>

namespace glimt::json {
namespace {

/// Replaces those fields of a light whose keys are given.
struct LightReader {
    const Value& light;
    LightKeys& keys;
    Context& context;

    void allow(std::string_view subject, const Words& own) const {
        light.allow_keys(subject, {"type", "name", "group"}, own);
    }

    void read_amount(std::string_view key, Rgb<float>& amount) const {
        if (const auto given = light.find(key)) amount = read_rgb(*given, non_negative);
    }

    [[nodiscard]] Vector<double> beam(Point<double> position, Vector<double> old) const {
        light.exclude("direction", {"target"});
        if (const auto direction = light.find("direction")) {
            keys.target.reset();
            return direction->direction();
        }
        if (const auto target = light.find("target")) {
            keys.target = as<Point>(target->triple());
            return read_aim(*target, position);
        }
        return keys.target ? direction_of(*keys.target - position, old) : old;
    }

    /// Of a latitude-longitude map, whose middle lies forward and whose top is up.
    void read_map_axes(Basis<double>& axes) const {
        if (const auto rotate = light.find("rotate"))
            axes = read_rotation(*rotate, context.world) * map_axes_at_rest(context.world);
    }

    void read_map(std::shared_ptr<const Image>& map) const {
        if (const auto file = light.find("file")) map = in_rec709(file->image(context.builder, grey(1.0f)));
    }

    static Basis<double> map_axes_at_rest(const Convention& world) { return {world.right, world.up, -world.forward}; }

    void operator()(EnvironmentLight& sky) const {
        allow("an environment light", {"radiance", "file", "strength", "rotate"});
        keys.strength = static_cast<float>(light.number_or("strength", keys.strength, non_negative));
        Rgb<float>& radiance = keys.radiance.emplace(keys.radiance.value_or(sky.radiance));
        read_amount("radiance", radiance);
        sky.radiance = radiance * keys.strength;
        read_map(sky.map);
        if (light.find("file") && sky.layout != EnvironmentLight::Layout::LatitudeLongitude)
            sky = {.radiance = sky.radiance, .map = sky.map, .axes = map_axes_at_rest(context.world)};
        read_map_axes(sky.axes);
    }

    void operator()(PointLight& point) const {
        allow("a point light", {"position", "intensity", "range"});
        point.position = light.point_or("position", point.position);
        read_amount("intensity", point.intensity);
        point.range = light.number_or("range", point.range, positive);
    }

    void operator()(SpotLight& spot) const {
        allow("a spot light", {"position", "direction", "target", "intensity", "degrees", "softness", "range"});
        spot.position = light.point_or("position", spot.position);
        spot.direction = beam(spot.position, spot.direction);
        read_amount("intensity", spot.intensity);
        const double softness =
            light.number_or("softness", keys.softness.value_or(1 - spot.inner_degrees / spot.outer_degrees), fraction);
        keys.softness = softness;
        spot.outer_degrees = light.number_or("degrees", 2 * spot.outer_degrees, {0, 360, true}) / 2;
        spot.inner_degrees = spot.outer_degrees * (1 - softness);
        spot.range = light.number_or("range", spot.range, positive);
    }

    void operator()(AreaLight& area) const {
        allow("an area light", {"position"});
        area.placement.origin = light.point_or("position", area.placement.origin);
    }

    void operator()(SunLight& sun) const {
        allow("a sun", {"direction", "irradiance", "degrees"});
        sun.direction = beam({}, sun.direction);
        read_amount("irradiance", sun.irradiance);
        sun.degrees = light.number_or("degrees", sun.degrees, {0, 180});
    }

    void operator()(MappedLight& lamp) const {
        const bool is_projector = lamp.layout == MappedLight::Layout::Slide;
        is_projector ? allow("a projector", {"position", "direction", "target", "up", "intensity", "degrees", "file"})
                     : allow("a goniometric light", {"position", "rotate", "intensity", "file"});
        lamp.pose.origin = light.point_or("position", lamp.pose.origin);
        if (const auto up = light.find("up")) keys.up = up->direction();
        if (is_projector && (!lamp.map || keys.target || light.has_any({"direction", "target", "up"}))) {
            const Convention& world = context.world;
            lamp.pose.axes = look_at(Point<double>{}, as<Point>(beam(lamp.pose.origin, lamp.pose.axes.z)),
                                     keys.up.value_or(world.up), hand_of(world), world.forward)
                                 .pose.axes;
        }
        read_map_axes(lamp.pose.axes);
        read_amount("intensity", lamp.intensity);
        read_map(lamp.map);
        if (!lamp.map) throw Error(light.location(), R"(this light needs the "file" of an image)");
        lamp.fov_degrees = light.number_or("degrees", lamp.fov_degrees, {0, 180, true});
    }
};

/// A light of that "type" with no other key.
Light::Source default_light(const Value& light, const Convention& world) {
    const std::string type =
        light.type("light type", {"environment", "point", "spot", "sun", "projector", "goniometric"});
    const Vector<double> down = Vector<double>{} - world.up;
    const Basis<double> map_axes = LightReader::map_axes_at_rest(world);
    if (type == "environment") return EnvironmentLight{.axes = map_axes};
    if (type == "point") return PointLight{};
    if (type == "spot") return SpotLight{.direction = down, .outer_degrees = 30};
    if (type == "projector") return MappedLight{.pose = {.axes = {.z = down}}, .fov_degrees = 60};
    if (type == "goniometric")
        return MappedLight{.pose = {.axes = map_axes}, .layout = MappedLight::Layout::LatitudeLongitude};
    return SunLight{down};
}

bool is_same_type(const Light::Source& a, const Light::Source& b) {
    const auto is_projector = [](const Light::Source& source) {
        const auto* lamp = std::get_if<MappedLight>(&source);
        return lamp != nullptr && lamp->layout == MappedLight::Layout::Slide;
    };
    return a.index() == b.index() && is_projector(a) == is_projector(b);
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

Light::Source read_light(const Value& light, LightKeys& keys, Context& context) {
    keys = {.softness = 0.15};
    Light::Source source = default_light(light, context.world);
    std::visit(LightReader{light, keys, context}, source);
    return source;
}

Light::Source revise_light(const Light::Source& old, const Value& light, LightKeys& keys, Context& context) {
    if (light.find("type") && !is_same_type(old, default_light(light, context.world)))
        return read_light(light, keys, context);
    Light::Source source = old;
    std::visit(LightReader{light, keys, context}, source);
    return source;
}

}  // namespace glimt::json
