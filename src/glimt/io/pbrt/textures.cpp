#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/io/pbrt/spectra.h>
#include <glimt/io/pbrt/textures.h>

#include <fmt/core.h>

namespace glimt::pbrt {
namespace {

Paint find_texture(const std::map<std::string, Paint>& textures, std::string_view type, const Parameter& parameter) {
    check_single(parameter);
    const std::string& name = parameter.strings[0];
    if (const auto entry = textures.find(name); entry != textures.end()) return entry->second;
    throw Error(parameter.location, fmt::format("unknown {} texture {}", type, quote(name)),
                fmt::format("define it with Texture {} \"{}\" above this line", quote(name), type));
}

ImageTexture::Wrap read_wrap(Draft& draft, Statement& statement) {
    const std::string wrap = statement.parameters.text("wrap", "repeat");
    if (wrap == "repeat") return ImageTexture::Wrap::Repeat;
    if (wrap == "black") return ImageTexture::Wrap::Black;
    if (wrap == "octahedralsphere") {
        draft.backlog.warn(locate(statement, "wrap"), R"(wrap "octahedralsphere" is not supported; "clamp" is used)");
    } else if (wrap != "clamp") {
        throw Error(locate(statement, "wrap"), "unknown wrap mode " + quote(wrap), "use repeat, clamp or black");
    }
    return ImageTexture::Wrap::Clamp;
}

/// pbrt-v4 asks for the encoding of a PNG file alone. It takes other bytes as sRGB, and floats as linear.
bool read_is_srgb(Draft& draft, Statement& statement, const std::string& extension) {
    const std::string encoding = statement.parameters.text("encoding", "sRGB");
    const Location& at = locate(statement, "encoding");
    if (encoding != "sRGB" && encoding != "linear" && !encoding.starts_with("gamma ")) {
        throw Error(at, "unknown encoding " + quote(encoding), "use sRGB or linear");
    }
    if (encoding == "sRGB" || extension == ".exr" || extension == ".pfm" || extension == ".hdr") return true;
    if (extension != ".png") {
        draft.backlog.warn(at, "an encoding applies to PNG files alone, as in pbrt-v4; sRGB is used");
    } else if (encoding == "linear") {
        return false;
    } else {
        draft.backlog.warn(at, "gamma encodings are not supported; sRGB is used");
    }
    return true;
}

bool has_transparency(const Image& image) {
    const auto any_below = [](const auto& values, auto opaque) {
        for (size_t i = 3; i < values.size(); i += 4) {
            if (values[i] != opaque) return true;
        }
        return false;
    };
    if (image.channels != 4) return false;
    if (const auto* bytes = std::get_if<std::vector<uint8_t>>(&image.values)) return any_below(*bytes, 255);
    return any_below(std::get<std::vector<float>>(image.values), 1.0f);
}

Paint read_image_map(Draft& draft, Statement& statement, bool is_float) {
    Parameters& parameters = statement.parameters;
    const auto number = [&](const char* name, double fallback) {
        return static_cast<float>(parameters.number(name, fallback));
    };
    const std::filesystem::path path = named_file(draft, statement);
    const std::string extension = extension_of(path);
    const auto index = static_cast<uint32_t>(draft.scene.textures.size());
    auto& texture = std::get<ImageTexture>(draft.scene.textures.emplace_back());
    texture.image = request_image(draft, path);
    texture.srgb = read_is_srgb(draft, statement, extension);
    texture.wrap_u = texture.wrap_v = read_wrap(draft, statement);
    texture.mapping.scale = {number("uscale", 1), number("vscale", 1)};
    texture.mapping.offset = {number("udelta", 0), number("vdelta", 0)};

    if (const std::string mapping = parameters.text("mapping", "uv"); mapping != "uv") {
        draft.backlog.warn(locate(statement, "mapping"),
                           "mapping " + quote(mapping) + R"( is not supported; "uv" is used)");
        parameters.ignore({"v1", "v2"});
    }
    // The other filters differ only in how they average what a pixel's samples average anyway.
    if (parameters.text("filter") == "point") {
        draft.backlog.warn(locate(statement, "filter"), R"(filter "point" is not supported; "bilinear" is used)");
    }
    parameters.ignore({"maxanisotropy"});
    parameters.allow("invert", 0);

    // As a number, pbrt-v4 takes the alpha of a PNG or EXR file that is not wholly opaque; otherwise the mean colour.
    if (is_float && (extension == ".png" || extension == ".exr")) {
        draft.backlog.defer([&scene = draft.scene, index](const Warn&) {
            auto& loaded = std::get<ImageTexture>(scene.textures[index]);
            if (has_transparency(*loaded.image)) loaded.channel = ImageTexture::Channel::Alpha;
        });
    }
    return {grey(number("scale", 1)), index};
}

Paint read_texture(Draft& draft, Statement& statement, bool is_float) {
    const auto operand = [&](const char* name) {
        return is_float ? float_paint(draft, statement.parameters, name, 1)
                        : spectrum_paint(draft, statement.parameters, name, grey(1.0f));
    };
    const std::string& kind = statement.strings[2];
    if (kind == "imagemap") return read_image_map(draft, statement, is_float);
    if (kind == "constant") return operand("value");
    if (kind == "scale") {
        const Paint base = operand("tex");
        const Paint factor = float_paint(draft, statement.parameters, "scale", 1);
        if (base.texture && factor.texture) {
            draft.backlog.warn(statement.location,
                               R"(a product of two images is not supported; that of "tex" is used)");
        }
        return {scaled(base.value, factor.value.r, statement.location), base.texture ? base.texture : factor.texture};
    }
    substitute(draft, statement, kind,
               {"bilerp", "checkerboard", "directionmix", "dots", "fbm", "marble", "mix", "ptex", "windy", "wrinkled"},
               "a constant 0.5 is used");
    return {grey(0.5f)};
}

}  // namespace

void define_texture(Draft& draft, Statement& statement) {
    const std::string& name = statement.strings[0];
    const std::string& type = statement.strings[1];
    if (type != "float" && type != "spectrum") {
        throw Error(statement.location, R"(a texture is "float" or "spectrum", not )" + quote(type), upgrade_advice);
    }
    auto& textures = type == "float" ? draft.float_textures : draft.spectrum_textures;
    if (textures.contains(name)) throw Error(statement.location, "texture " + quote(name) + " is already defined");
    textures.emplace(name, read_texture(draft, statement, type == "float"));
}

Paint float_paint(Draft& draft, Parameters& parameters, std::string_view name, float fallback) {
    const Parameter* parameter = parameters.take(name, {Type::Float, Type::Texture});
    if (parameter != nullptr && parameter->type == Type::Texture) {
        return find_texture(draft.float_textures, "float", *parameter);
    }
    return {grey(static_cast<float>(parameters.number(name, fallback)))};
}

Paint spectrum_paint(Draft& draft, Parameters& parameters, std::string_view name, Rgb<float> fallback) {
    const Parameter* parameter = parameters.take(name, {Type::Rgb, Type::Spectrum, Type::Blackbody, Type::Texture});
    if (parameter == nullptr) return {fallback};
    if (parameter->type != Type::Texture) return {to_rgb(*parameter, draft.backlog).value_or(fallback)};
    const auto [value, texture] = find_texture(draft.spectrum_textures, "spectrum", *parameter);
    return {{max(value.r, 0), max(value.g, 0), max(value.b, 0)}, texture};  // A scale can be negative; light cannot.
}

}  // namespace glimt::pbrt
