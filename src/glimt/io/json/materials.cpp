#include <glimt/base/text.h>
#include <glimt/io/json/presets.h>
#include <glimt/io/json/sections.h>
#include <glimt/scene/hair_color.h>

namespace glimt::json {
namespace {

ShaderParam read_color(const Value& material, std::string_view key, ShaderParam fallback, SceneBuilder& builder) {
    const std::optional<Value> color = material.find(key);
    return color ? read_param(*color, fraction, Use::Color, builder) : fallback;
}

ShaderParam read_fraction(const Value& material, std::string_view key, ShaderParam fallback, SceneBuilder& builder) {
    const std::optional<Value> number = material.find(key);
    if (number && (number->is_list() || number->is_text()))
        number->fail(std::string("must be a number or a texture, not a ") + (number->is_list() ? "list" : "string"));
    return number ? read_param(*number, fraction, Use::Data, builder) : fallback;
}

Alpha read_alpha(const Value& material, SceneBuilder& builder) {
    const auto [roughness, texture] = read_fraction(material, "roughness", {}, builder);
    const float alpha = square(texture ? mean(roughness) : roughness.r);
    return {alpha, alpha, texture, texture, Alpha::Remap::Square};
}

float read_ior(const Value& material, double lowest) {
    return static_cast<float>(material.number_or("ior", 1.5, {lowest, 10}));
}

float read_dispersion(const Value& material) {
    const double dispersion = material.number_or("dispersion", 0, non_negative);
    if (dispersion > dispersion_limit)
        material.fail(R"(has a "dispersion" above the limit of 20)",
                      "if that is an Abbe number, give 20 divided by it");
    return static_cast<float>(dispersion);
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

const Words coat_keys{"clearcoat", "clearcoat_roughness", "clearcoat_normal"};
const Words brushing_keys{"anisotropy", "anisotropy_degrees", "anisotropy_map"};
const Words film_keys{"iridescence", "iridescence_ior", "iridescence_thickness"};
const Words translucency_keys{"diffuse_transmission", "diffuse_transmission_color", "subsurface", "subsurface_radius"};
const Words filling_keys{"medium", "tint", "tint_distance"};
/// Those that make a principled material a solid.
const Words solid_keys = joined({filling_keys, {"dispersion", "reflection_color"}});

/// `surface` has the defaults.
PrincipledSurface read_principled(const Value& material, PrincipledSurface surface, SceneBuilder& builder) {
    material.exclude("color", {"base_color"});
    const auto color = [&](std::string_view key, ShaderParam& param) {
        param = read_color(material, key, param, builder);
    };
    const auto number = [&](std::string_view key, ShaderParam& param) {
        param = read_fraction(material, key, param, builder);
    };
    color("color", surface.base_color);
    color("base_color", surface.base_color);
    if (material.has_any({"subsurface", "diffuse_transmission"})) surface.metallic = {};
    number("metallic", surface.metallic);
    number("roughness", surface.roughness);
    surface.ior = read_ior(material, 1);
    number("specular", surface.specular);
    if (const auto value = material.find("specular_color"))
        surface.specular_color = read_param(*value, non_negative, Use::Color, builder);
    number("transmission", surface.transmission);
    surface.is_solid = !material.boolean_or("thin", !material.has_any(solid_keys));
    color("reflection_color", surface.reflection_color);
    number("clearcoat", surface.clearcoat);
    number("clearcoat_roughness", surface.clearcoat_roughness);
    if (const auto map = material.find("clearcoat_normal")) surface.clearcoat_normal = read_normal_map(*map, builder);
    color("sheen_color", surface.sheen_color);
    number("sheen_roughness", surface.sheen_roughness);
    if (const auto map = material.find("anisotropy_map")) {
        surface.anisotropy_texture = read_param(*map, fraction, Use::Data, builder).texture;
        if (!surface.anisotropy_texture) map->fail("must be a texture");
    }
    surface.anisotropy =
        static_cast<float>(material.number_or("anisotropy", surface.anisotropy_texture ? 1 : 0, fraction));
    surface.anisotropy_radians =
        static_cast<float>(material.number_or("anisotropy_degrees", 0, {-360, 360}) * pi<double> / 180);
    surface.dispersion = read_dispersion(material);
    number("iridescence", surface.iridescence);
    surface.iridescence_ior = static_cast<float>(material.number_or("iridescence_ior", 1.3, {1, 10}));
    if (const auto value = material.find("iridescence_thickness")) {
        if (value->is_list()) value->fail("must be a number or a texture, not a list");
        surface.iridescence_thickness = read_param(*value, non_negative, Use::Data, builder);
        if (value->is_object() && !value->find("factor"))
            surface.iridescence_thickness.value =
                surface.iridescence_thickness.value * PrincipledSurface{}.iridescence_thickness.value;
    }
    number("diffuse_transmission", surface.diffuse_transmission);
    color("diffuse_transmission_color", surface.diffuse_transmission_color);
    number("subsurface", surface.subsurface);
    if (const auto value = material.find("subsurface_radius"))
        surface.subsurface_radius = read_param(*value, non_negative, Use::Data, builder);
    return surface;
}

HairSurface read_hair(const Value& material, SceneBuilder& builder) {
    material.exclude("color", {"melanin", "redness"});
    HairSurface hair{.ior = static_cast<float>(material.number_or("ior", 1.55, {1, 10})),
                     .tilt_degrees = static_cast<float>(material.number_or("tilt_degrees", 2, {-20, 20}))};
    hair.roughness = read_fraction(material, "roughness", hair.roughness, builder);
    hair.radial_roughness = read_fraction(material, "radial_roughness", hair.radial_roughness, builder);
    const auto melanin = static_cast<float>(material.number_or("melanin", 1.3, {0, 100}));
    const auto redness = static_cast<float>(material.number_or("redness", 0, fraction));
    const Rgb<float> absorption = melanin_absorption(melanin * (1 - redness), melanin * redness);
    hair.color = read_color(material, "color", {hair_color(absorption, mean(hair.radial_roughness.value))}, builder);
    return hair;
}

SurfaceModel read_metal(const Value& material, SceneBuilder& builder) {
    const ShaderParam usual = ConductorSurface{}.reflectance;
    material.exclude("fresnel", joined({coat_keys, brushing_keys, film_keys}));
    if (material.has_any(joined({coat_keys, brushing_keys, film_keys})))
        return read_principled(material, {.base_color = usual, .roughness = {}}, builder);
    return ConductorSurface{.reflectance = read_color(material, "color", usual, builder),
                            .fresnel = material.boolean_or("fresnel", true) ? ConductorSurface::Fresnel::Schlick
                                                                            : ConductorSurface::Fresnel::None,
                            .alpha = read_alpha(material, builder)};
}

SurfaceModel read_thin_glass(const Value& material, SceneBuilder& builder) {
    const float ior = read_ior(material, 0.1);
    const ShaderParam tint = read_color(material, "color", {grey(1.0f)}, builder);
    const ShaderParam roughness = read_fraction(material, "roughness", {}, builder);
    if (roughness.value == Rgb<float>{}) return DielectricSurface{.ior = ior, .is_thin = true, .tint = tint};
    // Thin principled glass has one interface, so its reflectance is raised to match a pane's two.
    return PrincipledSurface{.base_color = tint,
                             .metallic = {},
                             .roughness = roughness,
                             .ior = ior,
                             .specular_color = {grey(2 / (1 + square((ior - 1) / (ior + 1))))},
                             .transmission = {grey(1.0f)}};
}

DielectricSurface read_solid_glass(const Value& material, SceneBuilder& builder) {
    if (const auto color = material.find("color"))
        color->fail("is only for thin glass", R"(give solid glass a "tint", or add "thin": true)");
    const std::optional<Value> priority = material.find("priority");
    return {.ior = read_ior(material, 0.1),
            .alpha = read_alpha(material, builder),
            .priority = priority ? static_cast<int>(priority->integer(0, 1000)) : 0,
            .dispersion = read_dispersion(material)};
}

MixSurface read_mix(const Value& material, Context& context) {
    const std::optional<Value> parts = material.find("materials");
    if (!parts) material.fail(R"(is a mix, and needs "materials")", "list the names of two other materials");
    const auto index_of = [&](const Value& name) {
        const auto entry = context.material_indices.find(name.text());
        if (entry == context.material_indices.end()) {
            name.fail("names the unknown material " + quote(name.text()),
                      words::suggest_key(name.text(), context.material_indices));
        }
        const Material& part = context.builder.scene.materials[entry->second];
        if (emits(part) || is_masked(part)) {
            context.warn({name.location(), "a mix does not take the emission or opacity of " + quote(name.text()),
                          "give them to the mix itself"});
        }
        return entry->second;
    };
    const std::vector<Value> names = parts->items(2, "names");
    const MixSurface surface{index_of(names[0]), index_of(names[1]),
                             read_fraction(material, "amount", MixSurface{}.amount, context.builder)};
    context.builder.check_mix_depth(surface, material.location());
    return surface;
}

SurfaceModel read_surface(const Value& material, Context& context) {
    SceneBuilder& builder = context.builder;
    const Words common = joined(
        {{"type", "emission", "two_sided", "group", "opacity", "displacement", "multiple_scattering"}, bump_keys});
    const std::string type = material.type(
        "material type", {"diffuse", "metal", "glass", "plastic", "principled", "hair", "mix", "interface"});
    if (type != "principled" &&
        (material.has_any(translucency_keys) || (type != "metal" && material.has_any(film_keys))))
        material.fail("has a key for translucency or a thin film, which its type lacks",
                      R"(give it "type": "principled")");
    if (type == "diffuse") {
        material.allow_keys("a diffuse material", common, {"color", "transmission"});
        return read_diffuse(material, builder);
    }
    if (type == "metal") {
        material.allow_keys("a metal", common,
                            joined({{"color", "roughness", "fresnel"}, coat_keys, brushing_keys, film_keys}));
        return read_metal(material, builder);
    }
    if (type == "glass" && material.boolean_or("thin", false)) {
        material.allow_keys("thin glass", common, {"ior", "roughness", "thin", "color"});
        return read_thin_glass(material, builder);
    }
    if (type == "glass") {
        material.allow_keys("glass", common,
                            joined({{"ior", "roughness", "priority", "thin", "color", "dispersion"}, filling_keys}));
        return read_solid_glass(material, builder);
    }
    if (type == "plastic") {
        material.allow_keys("plastic", common, {"color", "ior", "roughness"});
        return CoatedSurface{.reflectance = read_color(material, "color", CoatedSurface{}.reflectance, builder),
                             .ior = read_ior(material, 1),
                             .alpha = read_alpha(material, builder)};
    }
    if (type == "hair") {
        material.allow_keys("hair", common,
                            {"color", "melanin", "redness", "roughness", "radial_roughness", "ior", "tilt_degrees"});
        return read_hair(material, builder);
    }
    if (type == "mix") {
        material.allow_keys("a mix", {"type", "emission", "two_sided", "group", "opacity", "displacement"},
                            {"materials", "amount"});
        return read_mix(material, context);
    }
    if (type == "interface") {
        material.allow_keys("an interface", {"type", "emission", "two_sided", "group", "displacement"}, filling_keys);
        return InterfaceSurface{};
    }
    const Words own{"color",        "base_color", "metallic",    "roughness",      "ior", "specular", "specular_color",
                    "transmission", "thin",       "sheen_color", "sheen_roughness"};
    material.allow_keys("a principled material", common,
                        joined({own, coat_keys, brushing_keys, film_keys, translucency_keys, solid_keys}));
    if (material.boolean_or("thin", false)) material.exclude("thin", solid_keys);
    return read_principled(material, {}, builder);
}

/// Adds a material after those that it mixes, unless it is already added. `depth` counts the enclosing mixes.
void add_with_parts(const Value& material, const std::map<std::string, Value>& materials, Context& context, int depth) {
    if (context.material_indices.contains(material.key())) return;
    if (depth > mix_depth_limit)
        material.fail("is a part of itself, or mixes nest deeper than the limit of " + std::to_string(mix_depth_limit));
    if (material.text_or("type", "") == "mix") {
        for (const Value& name : material.items_of("materials")) {
            const auto part = materials.find(name.text());
            if (part != materials.end()) add_with_parts(part->second, materials, context, depth + 1);
        }
    }
    context.material_indices[material.key()] = context.builder.add_material(read_material(material, context));
}

}  // namespace

Material read_material(const Value& material, Context& context) {
    SceneBuilder& builder = context.builder;
    Material result{.name = material.key(), .surface = read_surface(material, context)};
    result.multiple_scattering = material.boolean_or("multiple_scattering", true);
    result.filling = read_interior_medium(material, context);
    if (const auto value = material.find("emission"))
        result.emission = read_param(*value, non_negative, Use::Color, builder);
    if (const auto value = material.find("opacity")) result.opacity = read_param(*value, fraction, Use::Mask, builder);
    result.emits_on_both_sides = material.boolean_or("two_sided", false);
    result.light_group = read_light_group(material);
    read_bumps(material, result, builder);
    if (const auto value = material.find("displacement")) result.displacement = read_displacement(*value, builder);
    return result;
}

uint32_t find_material(const Value& name, Context& context) {
    auto& indices = context.material_indices;
    if (const auto found = indices.find(name.text()); found != indices.end()) return found->second;
    if (is_preset(name.text())) {
        const uint32_t index =
            context.builder.add_material(make_preset(name.text(), context.world.units_per_metre, context));
        return indices[name.text()] = index;
    }
    std::string fix = words::suggest_key(name.text(), indices, "define it under \"materials\"");
    if (const auto preset = nearest_word(name.text(), preset_names())) fix += "; or name the preset " + quote(*preset);
    throw Error(name.location(), "unknown material " + quote(name.text()), fix);
}

void read_materials(const Value& materials, Context& context) {
    load_images(materials, context.builder);
    const std::vector<Value> in_order = materials.members();
    std::map<std::string, Value> by_name;
    for (const Value& material : in_order) by_name.emplace(material.key(), material);
    for (const Value& material : in_order) add_with_parts(material, by_name, context, 0);
}

}  // namespace glimt::json
