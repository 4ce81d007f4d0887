#include <glimt/io/gltf/choices.h>
#include <glimt/io/gltf/materials.h>

#include <utility>

namespace glimt::gltf {
namespace {

Field variants_of(const Field& root) { return root.extension("KHR_materials_variants")["variants"]; }

Rgb<float> fraction_or(const Field& factor, double fallback) {
    return grey(static_cast<float>(factor.clamped_or(fallback, 0, 1)));
}

/// Beer's law: white light has the attenuation colour after the attenuation distance.
Rgb<float> absorption_of(const Field& volume) {
    constexpr double darkest = 1e-12;
    const double distance = volume["attenuationDistance"].clamped_or(0, 0, infinity<double>);
    if (distance == 0) return {};
    const auto rate = [&](double left) {
        return static_cast<float>(clamp(-logarithm(max(left, darkest)) / distance, 0.0, magnitude_limit));
    };
    const Rgb<float> color = volume["attenuationColor"].color_or(1);
    return {rate(color.r), rate(color.g), rate(color.b)};
}

/// Of a track of RGBA values, `count` channels from `first` on.
Track channels_of(Track track, size_t first, size_t count) {
    const std::vector<double> all = std::exchange(track.values, {});
    for (size_t i = 0; i < all.size(); ++i) {
        if (i % 4 >= first && i % 4 < first + count) track.values.push_back(all[i]);
    }
    return track;
}

std::vector<MaterialTrack> tracks_of(const Field& material, const Channels& channels) {
    using enum MaterialTrack::Parameter;
    if (!material || channels.properties.empty()) return {};
    const auto of = [&, index = material.index_in(material.root()["materials"])](std::string_view property) {
        return channels.of("/materials", index, property);
    };
    std::vector<MaterialTrack> tracks;
    const auto add = [&](MaterialTrack::Parameter parameter, ColorTrack track) {
        if (!track.empty()) tracks.push_back({parameter, std::move(track)});
    };
    const Field pbr = material["pbrMetallicRoughness"];
    const Track color = of("pbrMetallicRoughness/baseColorFactor");
    const auto [r, g, b, alpha] = pbr["baseColorFactor"].numbers_or<4>({1, 1, 1, 1});
    const bool is_unlit = static_cast<bool>(material.extension("KHR_materials_unlit"));
    add(is_unlit ? Emission : BaseColor, {channels_of(color, 0, 3), {}, cast<float>(Rgb<double>{r, g, b})});
    if (material["alphaMode"].text_or("") == "BLEND")
        add(Opacity, {.factor = channels_of(color, 3, 1), .rest_factor = alpha});
    if (is_unlit) return tracks;
    add(Metallic,
        {.factor = of("pbrMetallicRoughness/metallicFactor"), .rest_factor = pbr["metallicFactor"].number_or(1)});
    add(Roughness,
        {.factor = of("pbrMetallicRoughness/roughnessFactor"), .rest_factor = pbr["roughnessFactor"].number_or(1)});
    add(Transmission,
        {.factor = of("extensions/KHR_materials_transmission/transmissionFactor"),
         .rest_factor = material.extension("KHR_materials_transmission")["transmissionFactor"].number_or(0)});
    add(Emission, {of("emissiveFactor"), of("extensions/KHR_materials_emissive_strength/emissiveStrength"),
                   material["emissiveFactor"].color_or(0, magnitude_limit),
                   material.extension("KHR_materials_emissive_strength")["emissiveStrength"].number_or(1)});
    return tracks;
}

/// Reads one material.
class MaterialReader {
  public:
    MaterialReader(Field field, bool is_tinted, std::vector<MaterialTrack> tracks, Textures& textures,
                   SceneBuilder& builder)
        : field_(std::move(field)),
          is_tinted_(is_tinted),
          tracks_(std::move(tracks)),
          textures_(textures),
          builder_(builder) {}

    MaterialInfo read(std::string name) {
        const bool is_unlit = static_cast<bool>(extension("unlit"));
        const Field glossy = extension("pbrSpecularGlossiness"), metallic = field_["pbrMetallicRoughness"];
        const bool is_glossy = glossy && !is_unlit;
        const Field texture = is_glossy ? glossy["diffuseTexture"] : metallic["baseColorTexture"];
        const Field factor = is_glossy ? glossy["diffuseFactor"] : metallic["baseColorFactor"];
        const auto [r, g, b, alpha] = factor.numbers_or<4>({1, 1, 1, 1}, 0, 1);
        const ShaderParam color = tinted(param(cast<float>(Rgb<double>{r, g, b}), texture, Use::Color), false);
        const bool is_double_sided = field_["doubleSided"].flag_or(false);

        Material material{.name = std::move(name),
                          .emits_on_both_sides = is_double_sided,
                          .opacity = opacity(static_cast<float>(alpha), texture),
                          .hides_back = !is_double_sided,
                          .tracks = tracks_};
        if (is_unlit) {
            material.surface = DiffuseSurface{.reflectance = {}};
            material.emission = color;
            material.is_unlit = true;
        } else {
            material.normal_map = normal_map(field_["normalTexture"]);
            material.emission = emission();
            PrincipledSurface surface = is_glossy ? specular_glossiness(glossy) : metallic_roughness(metallic);
            surface.base_color = color;
            add_layers(surface);
            add_film(surface);
            add_volume(surface, material);
            material.surface = surface;
        }
        material_info_.material = builder_.add_material(std::move(material));
        return material_info_;
    }

  private:
    [[nodiscard]] Field extension(const std::string& name) const { return field_.extension("KHR_materials_" + name); }

    std::optional<uint32_t> texture(const Field& info, Use use) {
        const std::optional<uint32_t> index = textures_.add(info, use);
        if (index) material_info_.uv_sets.insert(read_mapping(info).uv_set);
        return index;
    }

    /// A texture that is always multiplied by zero is not read.
    ShaderParam param(Rgb<float> factor, const Field& info, Use use) {
        return {factor, max_component(factor) > 0 || !tracks_.empty() ? texture(info, use) : std::nullopt};
    }

    /// From the keys NAMEFactor and NAMETexture.
    ShaderParam fraction(const Field& owner, const std::string& name, double fallback, Use use) {
        return param(fraction_or(owner[name + "Factor"], fallback), owner[name + "Texture"], use);
    }
    ShaderParam color(const Field& owner, const std::string& name, double fallback, double most = 1) {
        return param(owner[name + "Factor"].color_or(fallback, most), owner[name + "Texture"], Use::Color);
    }

    ShaderParam tinted(ShaderParam param, bool is_alpha) {
        if (!is_tinted_) return param;
        const Rgb<float> white = grey(1.0f);
        const uint32_t colors = builder_.add_texture(VertexColorTexture{is_alpha});
        if (!param.texture) return {param.value, colors};
        return {param.value, builder_.add_texture(ProductTexture{{white, param.texture}, {white, colors}})};
    }

    ShaderParam opacity(float factor, const Field& info) {
        const Field mode = field_["alphaMode"];
        const std::string name = mode.text_or("OPAQUE");
        if (name == "OPAQUE") return {grey(1.0f)};
        if (name != "MASK" && name != "BLEND") mode.fail(R"(must be "OPAQUE", "MASK" or "BLEND")");
        const ShaderParam alpha = tinted(param(grey(factor), info, Use::Alpha), true);
        if (name == "BLEND") return alpha;
        const auto cutoff = static_cast<float>(field_["alphaCutoff"].number_or(0.5));
        if (!alpha.texture || cutoff <= 0) return {grey(factor >= cutoff ? 1.0f : 0.0f)};
        return {grey(1.0f), builder_.add_texture(StepTexture{alpha, cutoff})};
    }

    ShaderParam emission() {
        const double strength = extension("emissive_strength")["emissiveStrength"].clamped_or(1, 0, magnitude_limit);
        const Rgb<float> factor = field_["emissiveFactor"].color_or(0, magnitude_limit) * static_cast<float>(strength);
        const ShaderParam emitted = param(factor, field_["emissiveTexture"], Use::Emission);
        // A missing emission texture is mostly black, so its factor alone would make the whole surface emit.
        return field_["emissiveTexture"] && !emitted.texture ? ShaderParam{} : emitted;
    }

    std::optional<NormalMap> normal_map(const Field& info) {
        const std::optional<uint32_t> index = texture(info, Use::Normals);
        if (!index) return std::nullopt;
        material_info_.needs_tangents = true;
        return NormalMap{.texture = *index, .strength = static_cast<float>(info["scale"].number_or(1))};
    }

    PrincipledSurface metallic_roughness(const Field& pbr) {
        constexpr double ior_limit = 1e4;
        const Field both = pbr["metallicRoughnessTexture"], ior = extension("ior")["ior"];
        return {.metallic = param(fraction_or(pbr["metallicFactor"], 1), both, Use::Blue),
                .roughness = param(fraction_or(pbr["roughnessFactor"], 1), both, Use::Green),
                .ior = ior.number_or(1) == 0 ? 0 : static_cast<float>(ior.clamped_or(1.5, 1, ior_limit)),
                .specular = fraction(extension("specular"), "specular", 1, Use::Alpha),
                .specular_color = color(extension("specular"), "specularColor", 1, magnitude_limit)};
    }

    /// Specular-glossiness is a dielectric of infinite index, as KHR_materials_specular describes.
    PrincipledSurface specular_glossiness(const Field& pbr) {
        const Field both = pbr["specularGlossinessTexture"];
        const ShaderParam gloss = param(fraction_or(pbr["glossinessFactor"], 1), both, Use::Alpha), one{grey(1.0f)};
        return {.metallic = {},
                .roughness = gloss.texture ? ShaderParam{one.value, builder_.add_texture(MixTexture{one, {}, gloss})}
                                           : ShaderParam{one.value - gloss.value},
                .ior = 0,
                .specular_color = param(pbr["specularFactor"].color_or(1), both, Use::Color)};
    }

    void add_layers(PrincipledSurface& surface) {
        surface.transmission = fraction(extension("transmission"), "transmission", 0, Use::Red);

        const Field coat = extension("clearcoat");
        surface.clearcoat = fraction(coat, "clearcoat", 0, Use::Red);
        if (surface.clearcoat.value.r > 0) {
            surface.clearcoat_roughness = fraction(coat, "clearcoatRoughness", 0, Use::Green);
            surface.clearcoat_normal = normal_map(coat["clearcoatNormalTexture"]);
        }

        surface.sheen_color = color(extension("sheen"), "sheenColor", 0);
        surface.sheen_roughness = fraction(extension("sheen"), "sheenRoughness", 0, Use::Alpha);

        const Field leaf = extension("diffuse_transmission");
        surface.diffuse_transmission = fraction(leaf, "diffuseTransmission", 0, Use::Alpha);
        if (surface.diffuse_transmission.value.r > 0)
            surface.diffuse_transmission_color = color(leaf, "diffuseTransmissionColor", 1);

        const Field grain = extension("anisotropy");
        surface.anisotropy = static_cast<float>(grain["anisotropyStrength"].clamped_or(0, 0, 1));
        if (surface.anisotropy > 0) {
            surface.anisotropy_radians = static_cast<float>(grain["anisotropyRotation"].number_or(0));
            surface.anisotropy_texture = texture(grain["anisotropyTexture"], Use::Anisotropy);
            material_info_.needs_tangents = true;
        }
    }

    void add_film(PrincipledSurface& surface) {
        const Field film = extension("iridescence");
        surface.iridescence = fraction(film, "iridescence", 0, Use::Red);
        if (surface.iridescence.value.r == 0) return;
        surface.iridescence_ior = static_cast<float>(film["iridescenceIor"].clamped_or(1.3, 1, 10));
        const auto thickness = [&](const std::string& end, double fallback) {
            return ShaderParam{
                grey(static_cast<float>(film["iridescenceThickness" + end].clamped_or(fallback, 0, 1e9)))};
        };
        surface.iridescence_thickness = thickness("Maximum", 400);
        if (const auto map = texture(film["iridescenceThicknessTexture"], Use::Green)) {
            const MixTexture between{thickness("Minimum", 100), surface.iridescence_thickness, {grey(1.0f), map}};
            surface.iridescence_thickness = {grey(1.0f), builder_.add_texture(between)};
        }
    }

    /// The thickness only tells solids from thin walls. Rays measure the true thickness of a closed mesh.
    void add_volume(PrincipledSurface& surface, Material& material) {
        const Field volume = extension("volume");
        surface.is_solid = surface.transmission.value.r > 0 && volume["thicknessFactor"].number_or(0) > 0;
        if (!surface.is_solid) return;
        material.hides_back = false;
        surface.dispersion =
            static_cast<float>(extension("dispersion")["dispersion"].clamped_or(0, 0, dispersion_limit));
        if (const Rgb<float> absorption = absorption_of(volume); max_component(absorption) > 0) {
            material.filling = builder_.add_medium({.name = material.name, .absorption = absorption});
            const auto left = [thickness = volume["thicknessFactor"].number()](double rate) {
                return static_cast<float>(exponential(max(-rate * thickness, -80.0)));
            };
            material_info_.pane_tint = {left(absorption.r), left(absorption.g), left(absorption.b)};
        }
    }

    Field field_;
    bool is_tinted_;
    std::vector<MaterialTrack> tracks_;
    Textures& textures_;
    SceneBuilder& builder_;
    MaterialInfo material_info_;
};

}  // namespace

Materials::Materials(const Field& root, const std::optional<std::string>& variant, const Channels& channels,
                     Textures& textures, SceneBuilder& builder)
    : channels_(channels), textures_(textures), builder_(builder) {
    if (variant) variant_ = choose(variants_of(root), *variant, "variant");
    for (const Field& mesh : root["meshes"].items()) {
        for (const Field& primitive : mesh["primitives"].items()) {
            if (primitive["attributes"]["COLOR_0"]) tinted_.insert(material_of(primitive));
        }
    }
}

Field Materials::material_of(const Field& primitive) const {
    if (variant_) {
        for (const Field& mapping : primitive.extension("KHR_materials_variants")["mappings"].items()) {
            for (const Field& variant : mapping["variants"].items()) {
                if (variant.item_of(variants_of(primitive.root())) == variant_)
                    return mapping["material"].item_of("materials");
            }
        }
    }
    return primitive["material"] ? primitive["material"].item_of("materials") : primitive.nothing();
}

PaneTints Materials::pane_tints() const {
    PaneTints tints;
    for (const auto& [field, material_info] : infos_) tints[material_info.material] = material_info.pane_tint;
    return tints;
}

const MaterialInfo& Materials::of(const Field& primitive) {
    const Field material = material_of(primitive);
    if (!infos_.contains(material)) {
        std::string name = material ? material["name"].text_or("") : "default";
        if (name.empty()) name = "material" + std::to_string(material.index_in(material.root()["materials"]));
        infos_[material] =
            MaterialReader(material, tinted_.contains(material), tracks_of(material, channels_), textures_, builder_)
                .read(name);
    }
    return infos_[material];
}

}  // namespace glimt::gltf
