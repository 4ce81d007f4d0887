#include <glimt/io/pbrt/lights.h>
#include <glimt/io/pbrt/spectra.h>
#include <glimt/io/pbrt/transforms.h>

#include <fmt/core.h>

namespace glimt::pbrt {
namespace {

/// The colour times "scale". pbrt scales every light so that white gives a pixel of 1, so an RGB value is used as it
/// is.
Rgb<float> read_strength(Draft& draft, Statement& statement, const char* name, double factor = 1) {
    Rgb<float> colour = grey(1.0f);
    if (const Parameter* given = statement.parameters.take(name, {Type::Rgb, Type::Spectrum, Type::Blackbody})) {
        colour = to_rgb(*given, draft.backlog).value_or(colour);
    }
    return scaled(colour, statement.parameters.number("scale", 1, not_negative) * factor, statement.location);
}

/// The factor by which a "power" or "illuminance" scales a light that gives `of_white` without one.
double factor_for(Statement& statement, const char* total, double of_white) {
    const double wanted = statement.parameters.number(total, -1);
    return wanted > 0 ? wanted / of_white : 1;
}

Point<double> read_position(Statement& statement, const Frame<double>& placement) {
    return to_world(placement, statement.parameters.point("from", {}));
}

Vector<double> read_direction(Statement& statement, const Frame<double>& placement) {
    const Vector<double> local = statement.parameters.point("to", {0, 0, 1}) - statement.parameters.point("from", {});
    const Vector<double> direction = direction_of(to_world(placement.axes, local));
    if (direction == Vector<double>{}) throw Error(statement.location, R"(the light's "from" and "to" are the same)");
    return direction;
}

/// A spot's cone and a sky's map would be stretched with their axes.
void warn_if_stretched(Draft& draft, const Statement& statement, const Frame<double>& placement) {
    if (keeps_angles(placement.axes)) return;
    draft.backlog.warn(statement.location, "stretching or shearing a light is not supported; it is only turned");
}

SpotLight read_spot(Draft& draft, Statement& statement, const Frame<double>& placement) {
    warn_if_stretched(draft, statement, placement);
    const double outer = statement.parameters.number("coneangle", 30, {positive.low, 180});
    const double inner = max(outer - statement.parameters.number("conedeltaangle", 5, not_negative), 0.0);
    // Smoothstep is a half on average between the cones.
    const double solid_angle = pi<double> * (2 - sin_cos_degrees(inner).cos - sin_cos_degrees(outer).cos);
    return {.position = read_position(statement, placement),
            .direction = read_direction(statement, placement),
            .intensity = read_strength(draft, statement, "I", factor_for(statement, "power", solid_angle)),
            .inner_degrees = inner,
            .outer_degrees = outer};
}

EnvironmentLight read_infinite(Draft& draft, Statement& statement, const Frame<double>& placement) {
    if (statement.parameters.find("filename") == nullptr) {
        return {.radiance = read_strength(draft, statement, "L", factor_for(statement, "illuminance", pi<double>))};
    }
    if (statement.parameters.find("L") != nullptr) {
        throw Error(statement.location, R"(an infinite light takes "L" or "filename", but not both)",
                    R"(use "float scale" to dim or brighten a map)");
    }
    warn_if_stretched(draft, statement, placement);
    const Rgb<float> radiance = read_strength(draft, statement, "L");
    const std::shared_ptr<const Image> map = request_image(draft, named_file(draft, statement));
    draft.backlog.defer([map, at = locate(statement, "filename")](const Warn&) {
        if (map->width == map->height) return;
        throw Error(at, fmt::format("an equal-area map is square, but this one is {} x {}", map->width, map->height),
                    "convert it with pbrt's imgtool makeequiarea");
    });
    return {radiance, map, EnvironmentLight::Layout::EqualArea, orthonormal(placement.axes)};
}

}  // namespace

AreaLight read_area_light(Draft& draft, Statement& statement) {
    if (statement.strings[0] != "diffuse") substitute(draft, statement, statement.strings[0], {}, {});
    return {read_strength(draft, statement, "L"), statement.parameters.flag("twosided", false)};
}

void add_light(Draft& draft, Statement& statement, const Frame<double>& placement) {
    checked_inverse(placement, statement.location);
    const std::string& kind = statement.strings[0];
    Light light;
    light.name = fmt::format("{}{}", kind, draft.scene.lights.size() + 1);
    if (kind == "point") {
        light.source = PointLight{read_position(statement, placement),
                                  read_strength(draft, statement, "I", factor_for(statement, "power", 4 * pi<double>))};
    } else if (kind == "spot") {
        light.source = read_spot(draft, statement, placement);
    } else if (kind == "distant") {
        light.source = SunLight{read_direction(statement, placement),
                                read_strength(draft, statement, "L", factor_for(statement, "illuminance", 1))};
    } else if (kind == "infinite") {
        light.source = read_infinite(draft, statement, placement);
    } else {
        light.source = PointLight{placement.origin, read_strength(draft, statement, "I")};
        substitute(draft, statement, kind, {"goniometric", "projection"}, "a point light is used");
    }
    draft.scene.lights.push_back(std::move(light));
}

}  // namespace glimt::pbrt
