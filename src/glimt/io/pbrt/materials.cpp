#include <glimt/base/text.h>
#include <glimt/io/pbrt/kinds.h>
#include <glimt/io/pbrt/materials.h>
#include <glimt/io/pbrt/presets.h>
#include <glimt/io/pbrt/spectra.h>
#include <glimt/io/pbrt/textures.h>
#include <glimt/math/elementary.h>

#include <fmt/core.h>

namespace glimt::pbrt {
namespace {

/// The colour of a mass of hair with this absorption and azimuthal roughness (Chiang et al. 2016, "A Practical and
/// Controllable Hair and Fur Model for Production Path Tracing").
float hair_color(double absorption, double roughness) {
    constexpr std::array fit{5.969, -0.215, 2.532, -10.73, 5.574, 0.245};
    return static_cast<float>(exponential(-safe_sqrt(absorption) * series::horner(clamp(roughness, 0.0, 1.0), fit)));
}

/// The diffuse reflectance of a thick slab (Jensen et al. 2001, "A Practical Model for Subsurface Light Transport").
float slab_color(double scattering, double absorption, double ior) {
    if (!(scattering > 0)) return 0;
    const double albedo = scattering / (scattering + absorption), decay = safe_sqrt(3 * (1 - albedo));
    const double inner = clamp(-1.440 / square(ior) + 0.710 / ior + 0.668 + 0.0636 * ior, 0.0, 0.99);
    return static_cast<float>(albedo / 2 * (1 + exponential(-4 * (1 + inner) / (1 - inner) * decay / 3)) *
                              exponential(-decay));
}

/// Reads one statement's parameters as one of the surfaces. The defaults are those of pbrt-v4's materials.cpp.
class SurfaceReader {
  public:
    SurfaceReader(Draft& draft, Statement& statement)
        : draft_(draft), statement_(statement), parameters_(statement.parameters) {}

    DiffuseSurface diffuse() { return {.reflectance = albedo("reflectance", 0.5f)}; }

    DiffuseSurface diffuse_transmission() {
        const double scale = parameters_.number("scale", 1, not_negative);
        return {albedo("reflectance", 0.25f, scale), albedo("transmittance", 0.25f, scale)};
    }

    ConductorSurface conductor(const std::string& prefix = {}) {
        const std::string eta = prefix + "eta", k = prefix + "k";
        if (!has("reflectance")) {
            const ComplexIor ior{index(eta, "metal-Cu-eta"), index(k, "metal-Cu-k")};
            return {.exact_fresnel = true, .ior = ior, .alpha = alpha(prefix)};
        }
        if (has(eta) || has(k)) {
            throw Error(
                statement_.location,
                fmt::format(R"(a conductor takes "reflectance", or {} and {}, but not both)", quote(eta), quote(k)));
        }
        return {.reflectance = albedo("reflectance", 0.5f), .exact_fresnel = true, .alpha = alpha(prefix)};
    }

    DielectricSurface dielectric() { return {.ior = ior("eta"), .alpha = alpha(), .nests = false}; }

    DielectricSurface thin_dielectric() {
        return {.ior = ior("eta"), .nests = false, .is_thin = true, .transparent_shadows = false};
    }

    CoatedSurface coated_diffuse() {
        CoatedSurface surface = coat({});
        surface.reflectance = albedo("reflectance", 0.5f);
        return surface;
    }

    CoatedSurface coated_conductor() {
        CoatedSurface surface = coat("interface.");
        surface.metal = conductor("conductor.");
        return surface;
    }

    MixSurface mix(const NamedMaterials& named) {
        const Parameter* names = parameters_.take("materials", {Type::String});
        const Location& at = locate(statement_, "materials");
        if (names == nullptr || names->strings.size() != 2) throw Error(at, R"(a mix needs two "string materials")");
        const auto part = [&](const std::string& name) {
            const auto entry = named.find(name);
            if (entry == named.end()) {
                throw Error(at, "unknown material " + quote(name),
                            words::suggest_key(name, named, "define it with MakeNamedMaterial above this line"));
            }
            return draft_.add_material(*entry->second);
        };
        const MixSurface surface{part(names->strings[0]), part(names->strings[1]),
                                 float_param(draft_, parameters_, "amount", 0.5f)};
        check_mix_depth(surface, draft_.scene, at);
        return surface;
    }

    PrincipledSurface like_hair() {
        PrincipledSurface surface{
            .metallic = {}, .roughness = {grey(sqrt(uniform("beta_m", 0.3f)))}, .ior = uniform("eta", 1.55f)};
        if (!has("sigma_a") && (has("reflectance") || has("color"))) {
            surface.base_color = albedo(has("reflectance") ? "reflectance" : "color", 0.5f);
            return surface;
        }
        constexpr Rgb<float> eumelanin{0.419f, 0.697f, 1.37f}, pheomelanin{0.187f, 0.4f, 1.05f};
        const Rgb<float> pigment =
            eumelanin * uniform("eumelanin", has("pheomelanin") ? 0 : 1.3f) + pheomelanin * uniform("pheomelanin", 0);
        const auto [r, g, b] = spectrum_param(draft_, parameters_, "sigma_a", pigment).value;
        const float roughness = uniform("beta_n", 0.3f);
        surface.base_color = {{hair_color(r, roughness), hair_color(g, roughness), hair_color(b, roughness)}};
        return surface;
    }

    PrincipledSurface like_subsurface() {
        const Alpha widths = alpha();
        PrincipledSurface surface{.metallic = {},
                                  .roughness = {grey(sqrt(sqrt(widths.u * widths.v))), widths.u_texture},
                                  .ior = ior("eta", 1.33f)};
        if (has("reflectance") && !has("name") && !has("sigma_a")) {
            surface.base_color = albedo("reflectance", 0.5f);
            return surface;
        }
        const Preset slab = substance();
        const auto color = [&](double Rgb<double>::* channel) {
            return slab_color(slab.scattering.*channel, slab.absorption.*channel, max(surface.ior, 1));
        };
        surface.base_color = {{color(&Rgb<double>::r), color(&Rgb<double>::g), color(&Rgb<double>::b)}};
        return surface;
    }

  private:
    [[nodiscard]] bool has(std::string_view name) const { return parameters_.has(name); }

    CoatedSurface coat(const std::string& prefix) {
        parameters_.ignore({"nsamples"});
        return {.ior = ior(prefix + "eta"),
                .alpha = alpha(prefix),
                .optical_depth = amount("thickness", {grey(0.01f)}),
                .haze = albedo("albedo", 0),
                .haze_asymmetry = float_param(draft_, parameters_, "g", 0),
                .steps = parameters_.integer("maxdepth", 10, {0, ImageSettings::depth_limit}),
                .overlit = true};
    }

    /// The subsurface coefficients. Scattering is the reduced coefficient.
    Preset substance() {
        if (has("name")) {
            const std::string name = parameters_.text("name");
            if (const std::optional<Preset> preset = find_preset(name)) return *preset;
            throw Error(locate(statement_, "name"), "pbrt-v4 has no substance named " + quote(name),
                        suggest(name, preset_names()));
        }
        const auto coefficient = [&](const char* name, Rgb<float> fallback) {
            return cast<double>(spectrum_param(draft_, parameters_, name, fallback).value);
        };
        return {.name = {},
                .scattering = coefficient("sigma_s", {2.55f, 3.21f, 3.77f}) * (1 - parameters_.number("g", 0, {-1, 1})),
                .absorption = coefficient("sigma_a", {0.0011f, 0.0024f, 0.014f})};
    }

    ShaderParam albedo(const char* name, float fallback, double scale = 1) {
        const Location& at = locate(statement_, name);
        ShaderParam param = spectrum_param(draft_, parameters_, name, grey(fallback));
        param.value = scaled(param.value, scale, at);
        if (!param.texture && max_component(param.value) > 1) {
            draft_.tasks.warn(at, std::string("a ") + name + " above 1 would create light; 1 is used");
            param.value = {min(param.value.r, 1), min(param.value.g, 1), min(param.value.b, 1)};
        }
        return param;
    }

    /// A number or texture that is not negative.
    ShaderParam amount(const std::string& name, const ShaderParam& fallback) {
        if (!has(name)) return fallback;
        const ShaderParam param = float_param(draft_, parameters_, name, 0);
        check_range(param.value.r, not_negative, *parameters_.find(name));
        return param;
    }

    /// A constant for an approximated material. Of a texture, only the scale is used.
    float uniform(const std::string& name, float fallback) { return amount(name, {grey(fallback)}).value.r; }

    ShaderParam index(const std::string& name, const char* fallback) {
        return spectrum_param(draft_, parameters_, name, named_spectrum(fallback).value_or(grey(1.0f)));
    }

    float ior(const std::string& name, float fallback = 1.5f) {
        const Parameter* eta = parameters_.take(name, {Type::Float, Type::Spectrum, Type::Rgb});
        if (eta == nullptr) return fallback;
        const Rgb<float> colour = eta->type == Type::Float
                                      ? grey(static_cast<float>(parameters_.number(name, fallback)))
                                      : to_rgb(*eta, draft_.tasks).value_or(grey(fallback));
        if (colour != grey(colour.g))
            draft_.tasks.warn(eta->location, "dispersion is not supported; green's index is used");
        return static_cast<float>(check_range(colour.g, positive, *eta));
    }

    Alpha alpha(const std::string& prefix = {}) {
        const ShaderParam both = amount(prefix + "roughness", {});
        const ShaderParam u = amount(prefix + "uroughness", both), v = amount(prefix + "vroughness", both);
        if (!parameters_.flag("remaproughness", true)) return {u.value.r, v.value.r, u.texture, v.texture};
        return {sqrt(u.value.r), sqrt(v.value.r), u.texture, v.texture, Alpha::Remap::Root};
    }

    Draft& draft_;
    Statement& statement_;
    Parameters& parameters_;
};

SurfaceModel read_surface(Draft& draft, Statement& statement, const std::string& kind, const NamedMaterials& named) {
    SurfaceReader read(draft, statement);
    if (kind == "diffuse") return read.diffuse();
    if (kind == "diffusetransmission") return read.diffuse_transmission();
    if (kind == "conductor") return read.conductor();
    if (kind == "dielectric") return read.dielectric();
    if (kind == "thindielectric") return read.thin_dielectric();
    if (kind == "coateddiffuse") return read.coated_diffuse();
    if (kind == "coatedconductor") return read.coated_conductor();
    if (kind == "mix") return read.mix(named);
    if (kind == "interface" || kind == "none" || kind.empty()) return InterfaceSurface{};
    if (kind == "hair" || kind == "subsurface") {
        const PrincipledSurface surface = kind == "hair" ? read.like_hair() : read.like_subsurface();
        substitute(draft, statement, kind, "a glossy material of its colour is used");
        return surface;
    }
    substitute(draft, statement, kind, "a grey diffuse material is used");
    return DiffuseSurface{placeholder_param(draft, statement, mid_grey)};
}

}  // namespace

Material read_material(Draft& draft, Statement& statement, const std::string& kind, const NamedMaterials& named) {
    Material material{.surface = read_surface(draft, statement, kind, named),
                      .multiple_scattering = false,
                      .sides_by_geometry = false,
                      .terminator_offset = false,
                      .face_tangents = true,
                      .bump_as_displacement = true};
    // A mix takes the bump and normal maps of its parts.
    if (kind != "mix" && !std::holds_alternative<InterfaceSurface>(material.surface)) {
        material.height = float_param(draft, statement.parameters, "displacement", 0);
        material.normal_map = normal_map(draft, statement);
        if (material.normal_map) material.height = {};  // In pbrt it overrules the bump map.
    }
    return material;
}

}  // namespace glimt::pbrt
