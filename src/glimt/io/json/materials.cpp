#include <glimt/io/json/sections.h>

#include <utility>

namespace glimt::json {
namespace {

Paint read_color(const Value& material, std::string_view key, Paint fallback, SceneBuilder& builder) {
    const std::optional<Value> color = material.find(key);
    return color ? read_paint(*color, fraction, Use::Color, builder) : fallback;
}

Alpha read_alpha(const Value& material) {
    const auto alpha = static_cast<float>(square(material.number_or("roughness", 0, fraction)));
    return {alpha, alpha};
}

float read_ior(const Value& material, double lowest) {
    return static_cast<float>(material.number_or("ior", 1.5, {lowest, 10}));
}

DiffuseSurface read_diffuse(const Value& material, SceneBuilder& builder) {
    DiffuseSurface surface;
    surface.reflectance = read_color(material, "color", surface.reflectance, builder);
    surface.transmittance = read_color(material, "transmission", surface.transmittance, builder);
    const bool uniform = !surface.reflectance.texture && !surface.transmittance.texture;
    if (uniform && max_component(surface.reflectance.value + surface.transmittance.value) > 1 + 4 * roundoff<float>) {
        material.find("transmission")
            .value_or(material)
            .fail("and \"color\" add up to more than 1, which would create light", "lower one of them");
    }
    return surface;
}

SurfaceModel read_surface(const Value& material, SceneBuilder& builder) {
    Words common{"type", "emission", "opacity"};
    common.insert(common.end(), relief_keys.begin(), relief_keys.end());
    const std::string type = material.type("material type", {"diffuse", "metal", "glass", "plastic", "principled"});
    if (type == "diffuse") {
        material.allow_keys("a diffuse material", common, {"color", "transmission"});
        return read_diffuse(material, builder);
    }
    if (type == "metal") {
        material.allow_keys("a metal", common, {"color", "roughness"});
        return ConductorSurface{.reflectance = read_color(material, "color", ConductorSurface{}.reflectance, builder),
                                .alpha = read_alpha(material)};
    }
    if (type == "glass") {
        material.allow_keys("glass", common, {"ior", "roughness", "priority"});
        const std::optional<Value> priority = material.find("priority");
        return DielectricSurface{.ior = read_ior(material, 0.1),
                                 .alpha = read_alpha(material),
                                 .priority = priority ? static_cast<int>(priority->integer(0, 1000)) : 0};
    }
    if (type == "plastic") {
        material.allow_keys("plastic", common, {"color", "ior", "roughness"});
        return CoatedSurface{.reflectance = read_color(material, "color", CoatedSurface{}.reflectance, builder),
                             .ior = read_ior(material, 1),
                             .alpha = read_alpha(material)};
    }
    material.find("type").value_or(material).fail("\"principled\" is not supported yet",
                                                  "use diffuse, metal, glass or plastic");
}

}  // namespace

Material read_material(const Value& material, Context& context) {
    SceneBuilder& builder = context.builder;
    Material result{.name = material.key(), .surface = read_surface(material, builder)};
    if (const auto value = material.find("emission"))
        result.emission = read_paint(*value, non_negative, Use::Color, builder);
    if (const auto value = material.find("opacity")) result.opacity = read_paint(*value, fraction, Use::Mask, builder);
    read_relief(material, result, builder);
    return result;
}

}  // namespace glimt::json
