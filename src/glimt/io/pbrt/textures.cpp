#include <glimt/base/text.h>
#include <glimt/io/pbrt/image_maps.h>
#include <glimt/io/pbrt/kinds.h>
#include <glimt/io/pbrt/spectra.h>
#include <glimt/io/pbrt/textures.h>
#include <glimt/io/pbrt/transforms.h>
#include <glimt/scene/texture_graph.h>

#include <fmt/core.h>

namespace glimt::pbrt {
namespace {

ShaderParam find_texture(const std::map<std::string, ShaderParam>& textures, std::string_view type,
                         const Parameter& parameter) {
    check_single(parameter);
    const std::string& name = parameter.strings[0];
    if (const auto entry = textures.find(name); entry != textures.end()) return entry->second;
    const std::string define = fmt::format("define it with Texture {} \"{}\" above this line", quote(name), type);
    throw Error(parameter.location, fmt::format("unknown {} texture {}", type, quote(name)),
                words::suggest_key(name, textures, define));
}

/// Builds one `Texture` statement from the scene's few kinds of texture.
class TextureReader {
  public:
    TextureReader(Draft& draft, Statement& statement, const Frame<double>& transform)
        : draft_(draft),
          statement_(statement),
          parameters_(statement.parameters),
          transform_(transform),
          is_float_(statement.strings[1] == "float") {}

    ShaderParam read() {
        const std::string& kind = statement_.strings[2];
        if (kind == "constant") return operand("value", 1);
        if (kind == "imagemap") return image();
        if (kind == "scale") return scale();
        if (kind == "mix") return blend("tex1", 0, "tex2", 1, float_param(draft_, parameters_, "amount", 0.5f));
        if (kind == "directionmix") return blend("tex2", 1, "tex1", 0, facing());
        if (kind == "checkerboard") return blend("tex1", 1, "tex2", 0, checker());
        // pbrt-v4 gives "outside" to the dots.
        if (kind == "dots") return blend("inside", 1, "outside", 0, add(PatternTexture{Pattern::Dots, mapping()}));
        if (kind == "bilerp") return bilerp();
        if (kind == "fbm") return add(octaves(NoiseTexture::Kind::Fbm));
        if (kind == "wrinkled") return add(octaves(NoiseTexture::Kind::Turbulence));
        if (kind == "windy") return add(NoiseTexture{NoiseTexture::Kind::Windy, from_world()});
        if (kind == "marble") return marble();
        substitute(draft_, statement_, kind, "a constant 0.5 times its scale is used");
        return placeholder_param(draft_, statement_, grey(0.5f * number("scale", 1)));
    }

  private:
    using Pattern = PatternTexture::Kind;

    float number(std::string_view name, double fallback) {
        return static_cast<float>(parameters_.number(name, fallback));
    }

    Vector<double> vector(std::string_view name, Vector<double> fallback) {
        return as<Vector>(parameters_.point(name, as<Point>(fallback), Type::Vector3));
    }

    ShaderParam add(Texture texture) { return {grey(1.0f), draft_.add_texture(std::move(texture))}; }

    template <class Kind>
    [[nodiscard]] const Kind* kind_of(const ShaderParam& param) const {
        return param.texture ? std::get_if<Kind>(&draft_.scene.textures[*param.texture]) : nullptr;
    }

    ShaderParam operand(std::string_view name, float fallback) {
        return is_float_ ? float_param(draft_, parameters_, name, fallback)
                         : spectrum_param(draft_, parameters_, name, grey(fallback));
    }

    /// pbrt-v4 clamps a scaled image to a valid reflectance before it combines it with anything.
    ShaderParam as_reflectance(const ShaderParam& param) {
        const bool is_brightened = kind_of<ImageTexture>(param) != nullptr && max_component(param.value) > 1;
        return is_brightened && !is_float_ ? add(ClampTexture{param}) : param;
    }

    ShaderParam blend(std::string_view first, float first_default, std::string_view second, float second_default,
                      const ShaderParam& amount) {
        const MixTexture mixed{as_reflectance(operand(first, first_default)),
                               as_reflectance(operand(second, second_default)), amount};
        if (mixed.first.texture || mixed.second.texture || amount.texture) return add(mixed);
        return {scaled(mix(mixed.first.value, mixed.second.value, amount.value.r), 1, statement_.location)};
    }

    [[nodiscard]] Frame<double> from_world() const {
        if (!flattens(transform_, statement_.location)) return checked_inverse(transform_, statement_.location);
        throw Error(statement_.location, "the texture's transform is singular, so it has no place in the world");
    }

    Mapping mapping() {
        const std::string name = parameters_.choice("mapping", "mapping", {"uv", "planar", "cylindrical", "spherical"});
        if (name == "uv") {
            return {.scale = {number("uscale", 1), number("vscale", 1)},
                    .offset = {number("udelta", 0), number("vdelta", 0)}};
        }
        if (name == "planar") {
            const Basis<double> rows{vector("v1", {1, 0, 0}), vector("v2", {0, 1, 0}), {}};
            return {.offset = {number("udelta", 0), number("vdelta", 0)},
                    .source = Mapping::Source::Planar,
                    .from_world = Frame<double>{.axes = transpose(rows)} * from_world()};
        }
        if (name == "cylindrical") {  // Its angle starts at -x.
            return {.source = Mapping::Source::Cylindrical,
                    .from_world = Frame<double>{.axes = scaling(Vector<double>{-1, -1, 1})} * from_world()};
        }
        // u is the polar angle from +z, and v the azimuth.
        return {.radians = pi<float> / 2,
                .offset = {1, 0},
                .source = Mapping::Source::Spherical,
                .from_world = from_world()};
    }

    ShaderParam inverted(const ShaderParam& param) {
        return add(ClampTexture{.input = {param.value * -1.0f, param.texture}, .shift = 1, .high = infinity<float>});
    }

    ShaderParam image() {
        const ShaderParam param{grey(number("scale", 1)), add_image_map(draft_, statement_, mapping(), is_float_)};
        return parameters_.flag("invert", false) ? inverted(param) : param;
    }

    ShaderParam scale() {
        ShaderParam base = operand("tex", 1);
        ShaderParam factor = float_param(draft_, parameters_, "scale", 1);
        if (is_float_ && !base.texture) std::swap(base, factor);
        if (factor.texture) return add(ProductTexture{as_reflectance(base), factor});

        // pbrt-v4 folds a constant into an image's own scale, which it applies before it inverts.
        if (const auto* clamped = kind_of<ClampTexture>(base)) {
            return inverted(
                {scaled(clamped->input.value, -factor.value.r, statement_.location), clamped->input.texture});
        }
        return {scaled(base.value, factor.value.r, statement_.location), base.texture};
    }

    ShaderParam facing() {
        const Vector<double> direction = direction_of(to_world(transform_.axes, vector("dir", {0, 1, 0})));
        if (direction == Vector<double>{}) throw Error(locate(statement_, "dir"), R"("dir" must not be zero)");
        return add(FacingTexture{cast<float>(direction)});
    }

    ShaderParam checker() {
        if (parameters_.integer("dimension", 2, {2, 3}) == 2) return add(PatternTexture{Pattern::Checker, mapping()});
        return add(PatternTexture{Pattern::SolidChecker, {.from_world = from_world()}});
    }

    ShaderParam bilerp() {
        const Mapping coordinates = mapping();
        const ShaderParam u = add(PatternTexture{Pattern::U, coordinates}),
                          v = add(PatternTexture{Pattern::V, coordinates});
        return add(MixTexture{blend("v00", 0, "v10", 0, u), blend("v01", 1, "v11", 1, u), v});
    }

    NoiseTexture octaves(NoiseTexture::Kind kind) {
        // Further octaves are finer than the precision of a position.
        const int count = min(parameters_.integer("octaves", 8, not_negative), NoiseTexture::octave_limit);
        return {kind, from_world(), count, number("roughness", 0.5)};
    }

    ShaderParam marble() {
        NoiseTexture noise = octaves(NoiseTexture::Kind::Marble);
        const double frequency = parameters_.number("scale", 1);
        noise.from_world = Frame<double>{.axes = scaling(Vector<double>{1, 1, 1} * frequency)} * noise.from_world;
        noise.variation = number("variation", 0.2);
        return add(noise);
    }

    Draft& draft_;
    Statement& statement_;
    Parameters& parameters_;
    const Frame<double>& transform_;
    bool is_float_;
};

}  // namespace

void define_texture(Draft& draft, Statement& statement, const Frame<double>& transform) {
    const std::string& name = statement.strings[0];
    const std::string& type = statement.strings[1];
    if (type != "float" && type != "spectrum") {
        throw Error(statement.location, R"(a texture is "float" or "spectrum", not )" + quote(type), upgrade_advice);
    }
    auto& textures = type == "float" ? draft.float_textures : draft.spectrum_textures;
    if (textures.contains(name)) throw Error(statement.location, "texture " + quote(name) + " is already defined");
    const ShaderParam param = TextureReader(draft, statement, transform).read();
    check_visits(draft.scene.textures, param, statement.location);
    textures.emplace(name, param);
}

std::optional<NormalMap> normal_map(Draft& draft, Statement& statement) {
    const std::string name = statement.parameters.text("normalmap");
    if (name.empty()) return std::nullopt;
    const std::filesystem::path path = path_of(draft, name);
    return NormalMap{draft.add_texture(
        request_texture(draft, path, locate(statement, "normalmap"), flat_normal, !takes_an_encoding(path)))};
}

ShaderParam float_param(Draft& draft, Parameters& parameters, std::string_view name, float fallback) {
    const Parameter* parameter = parameters.take(name, {Type::Float, Type::Texture});
    if (parameter != nullptr && parameter->type == Type::Texture) {
        return find_texture(draft.float_textures, "float", *parameter);
    }
    return {grey(static_cast<float>(parameters.number(name, fallback)))};
}

ShaderParam spectrum_param(Draft& draft, Parameters& parameters, std::string_view name, Rgb<float> fallback) {
    const Parameter* parameter = parameters.take(name, {Type::Rgb, Type::Spectrum, Type::Blackbody, Type::Texture});
    if (parameter == nullptr) return {fallback};
    if (parameter->type != Type::Texture) return {to_rgb(*parameter, draft.tasks).value_or(fallback)};
    const auto [value, texture] = find_texture(draft.spectrum_textures, "spectrum", *parameter);
    return {{max(value.r, 0), max(value.g, 0), max(value.b, 0)}, texture};  // A scale can be negative; light cannot.
}

}  // namespace glimt::pbrt
