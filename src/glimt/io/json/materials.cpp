#include <glimt/io/json/sections.h>

#include <utility>

namespace glimt::json {
namespace {

/// How a texture's stored values are meant.
enum class Use : uint8_t { Color, Mask, Height };

uint32_t read_texture(const Value& map, Use use, SceneBuilder& builder) {
    const std::optional<Value> file = map.find("texture");
    if (!file) map.fail("needs a \"texture\", the name of an image file");
    Texture texture{.image = file->read_file_with([&](const auto& path) { return builder.image(path); }),
                    .srgb = use == Use::Color};
    if (const auto scale = map.find("scale")) {
        const Vector2<double> uv = scale->is_number() ? Vector2<double>{1, 1} * scale->number() : scale->pair();
        texture.scale = {static_cast<float>(uv.x), static_cast<float>(uv.y)};
    }
    return builder.add_texture(use == Use::Mask ? as_mask(std::move(texture)) : std::move(texture));
}

Paint read_paint(const Value& paint, Range range, Use use, SceneBuilder& builder) {
    if (!paint.is_object()) return {read_rgb(paint, range)};
    paint.allow_keys("a texture", {"texture", "scale", "factor"});
    const std::optional<Value> factor = paint.find("factor");
    return {factor ? read_rgb(*factor, range) : grey(1.0f), read_texture(paint, use, builder)};
}

Paint read_bump(const Value& bump, SceneBuilder& builder) {
    bump.allow_keys("a bump map", {"texture", "scale", "height"});
    return {grey(static_cast<float>(bump.number_or("height", 0.01))), read_texture(bump, Use::Height, builder)};
}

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

decltype(Material::surface) read_surface(const Value& material, SceneBuilder& builder) {
    const Words common{"type", "emission", "opacity", "bump"};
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

Rgb<float> read_rgb(const Value& color, Range range) {
    const Vector<float> v = cast<float>(color.number_or_triple(range));
    return {v.x, v.y, v.z};
}

Material read_material(const Value& material, SceneBuilder& builder) {
    Material result{.name = material.key(), .surface = read_surface(material, builder)};
    if (const auto value = material.find("emission"))
        result.emission = read_paint(*value, non_negative, Use::Color, builder);
    if (const auto value = material.find("opacity")) result.opacity = read_paint(*value, fraction, Use::Mask, builder);
    if (const auto value = material.find("bump")) result.height = read_bump(*value, builder);
    return result;
}

}  // namespace glimt::json
