#include <glimt/base/text.h>
#include <glimt/io/pbrt/materials.h>
#include <glimt/io/pbrt/spectra.h>
#include <glimt/io/pbrt/textures.h>

namespace glimt::pbrt {
namespace {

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

    ConductorSurface conductor() {
        if (parameters_.find("reflectance") == nullptr) {
            const ComplexIor ior{{index("eta", "metal-Cu-eta")}, {index("k", "metal-Cu-k")}};
            return {.exact_fresnel = true, .ior = ior, .alpha = alpha()};
        }
        if (parameters_.find("eta") != nullptr || parameters_.find("k") != nullptr) {
            throw Error(statement_.location, R"(a conductor takes "reflectance", or "eta" and "k", but not both)");
        }
        return {.reflectance = albedo("reflectance", 0.5f), .exact_fresnel = true, .alpha = alpha()};
    }

    DielectricSurface dielectric() { return {.ior = ior(), .alpha = alpha(), .nests = false}; }

    DielectricSurface thin_dielectric() { return {.ior = ior(), .nests = false, .is_thin = true}; }

    CoatedSurface coated_diffuse() {
        parameters_.ignore({"nsamples"});
        parameters_.allow("albedo", 0);
        parameters_.allow("g", 0);
        // pbrt's walk through the coat counts a step for each arrival, at the base and at the top in turn.
        const int steps = parameters_.integer("maxdepth", 10, {1, ImageSettings::depth_limit});
        return {.reflectance = albedo("reflectance", 0.5f),
                .ior = ior(),
                .alpha = alpha(),
                .optical_depth = {grey(number("thickness", 0.01f))},
                .steps = steps};
    }

    MixSurface mix(const NamedMaterials& named) {
        const Parameter* names = parameters_.take("materials", {Type::String});
        const Location& at = locate(statement_, "materials");
        if (names == nullptr || names->strings.size() != 2) throw Error(at, R"(a mix needs two "string materials")");
        const auto part = [&](const std::string& name) {
            const auto entry = named.find(name);
            if (entry == named.end()) {
                throw Error(at, "unknown material " + quote(name), "define it with MakeNamedMaterial above this line");
            }
            return draft_.add_material(*entry->second);
        };
        return {part(names->strings[0]), part(names->strings[1]), float_paint(draft_, parameters_, "amount", 0.5f)};
    }

  private:
    Paint albedo(const char* name, float fallback, double scale = 1) {
        const Location& at = locate(statement_, name);
        Paint paint = spectrum_paint(draft_, parameters_, name, grey(fallback));
        paint.value = scaled(paint.value, scale, at);
        if (!paint.texture && max_component(paint.value) > 1) {
            draft_.backlog.warn(at, std::string("a ") + name + " above 1 would create light; 1 is used");
            paint.value = {min(paint.value.r, 1), min(paint.value.g, 1), min(paint.value.b, 1)};
        }
        return paint;
    }

    /// For a parameter that may vary over a surface in pbrt, but not here.
    Rgb<float> uniform(const char* name, const Paint& paint) {
        if (!paint.texture) return paint.value;
        draft_.backlog.warn(locate(statement_, name),
                            std::string("an image for \"") + name + "\" is not supported; half of its scale is used");
        return paint.value * 0.5f;
    }

    float number(const char* name, float fallback) {
        const float value = uniform(name, float_paint(draft_, parameters_, name, fallback)).r;
        if (const Parameter* parameter = parameters_.find(name)) check_range(value, not_negative, *parameter);
        return value;
    }

    Rgb<float> index(const char* name, const char* fallback) {
        return uniform(name, spectrum_paint(draft_, parameters_, name, named_spectrum(fallback).value_or(grey(1.0f))));
    }

    float ior() {
        constexpr float glass = 1.5f;
        const Parameter* eta = parameters_.take("eta", {Type::Float, Type::Spectrum, Type::Rgb});
        if (eta == nullptr) return glass;
        if (eta->type == Type::Float) return static_cast<float>(parameters_.number("eta", glass, positive));
        const Rgb<float> colour = to_rgb(*eta, draft_.backlog).value_or(grey(glass));
        if (colour != grey(colour.g))
            draft_.backlog.warn(eta->location, "dispersion is not supported; green's index is used");
        return static_cast<float>(check_range(colour.g, positive, *eta));
    }

    Alpha alpha() {
        const float both = number("roughness", 0);
        const Alpha roughness{number("uroughness", both), number("vroughness", both)};
        return parameters_.flag("remaproughness", true) ? Alpha{sqrt(roughness.u), sqrt(roughness.v)} : roughness;
    }

    Draft& draft_;
    Statement& statement_;
    Parameters& parameters_;
};

}  // namespace

Material read_material(Draft& draft, Statement& statement, const std::string& kind, const NamedMaterials& named) {
    SurfaceReader read(draft, statement);
    Material material;
    material.conserves_energy = false;
    if (kind == "diffuse") {
        material.surface = read.diffuse();
    } else if (kind == "diffusetransmission") {
        material.surface = read.diffuse_transmission();
    } else if (kind == "conductor") {
        material.surface = read.conductor();
    } else if (kind == "dielectric") {
        material.surface = read.dielectric();
    } else if (kind == "coateddiffuse") {
        material.surface = read.coated_diffuse();
    } else if (kind == "interface" || kind == "none" || kind.empty()) {
        material.surface = InterfaceSurface{};
    } else if (kind == "mix") {
        material.surface = read.mix(named);
    } else if (kind == "thindielectric") {
        material.surface = read.thin_dielectric();
    } else {
        substitute(draft, statement, kind, {"coatedconductor", "hair", "measured", "subsurface"},
                   "a grey diffuse material is used");
    }
    material.height = float_paint(draft, statement.parameters, "displacement", 0);
    return material;
}

}  // namespace glimt::pbrt
