#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/io/pbrt/image_maps.h>

#include <charconv>

namespace glimt::pbrt {
namespace {

ImageTexture::Wrap read_wrap(Draft& draft, Statement& statement) {
    const std::string wrap =
        statement.parameters.choice("wrap", "wrap mode", {"repeat", "clamp", "black", "octahedralsphere"});
    if (wrap == "repeat") return ImageTexture::Wrap::Repeat;
    if (wrap == "black") return ImageTexture::Wrap::Black;
    if (wrap == "octahedralsphere") {
        draft.tasks.warn(locate(statement, "wrap"), R"(wrap "octahedralsphere" is not supported; "clamp" is used)");
    }
    return ImageTexture::Wrap::Clamp;
}

/// The power that decodes the image; nothing for sRGB.
std::optional<float> parse_encoding(const std::string& encoding, const Location& at) {
    if (encoding == "sRGB") return std::nullopt;
    if (encoding == "linear") return 1.0f;
    float gamma = 0;
    if (encoding.starts_with("gamma ")) {
        const size_t start = min(encoding.find_first_not_of(' ', 5), encoding.size());
        std::from_chars(encoding.data() + start, encoding.data() + encoding.size(), gamma);
    }
    if (gamma > 0 && gamma < infinity<float>) return gamma;
    throw Error(at, "unknown encoding " + quote(encoding), R"(use sRGB, linear, or a power as in "gamma 2.2")");
}

std::optional<float> read_gamma(Draft& draft, Statement& statement, const std::filesystem::path& path) {
    const Location& at = locate(statement, "encoding");
    const std::optional<float> gamma = parse_encoding(statement.parameters.text("encoding", "sRGB"), at);
    if (takes_an_encoding(path)) return gamma;
    const std::string extension = extension_of(path);
    if (gamma && extension != ".exr" && extension != ".pfm" && extension != ".hdr") {
        draft.tasks.warn(at, "an encoding applies to PNG files alone, as in pbrt-v4; sRGB is used");
    }
    return std::nullopt;
}

std::string read_filter_name(Statement& statement) {
    statement.parameters.ignore({"maxanisotropy"});
    const std::string filter =
        statement.parameters.choice("filter", "filter", {"bilinear", "point", "trilinear", "ewa", "EWA"});
    return lower_case(filter);
}

bool has_transparency(const Image& image) {
    const auto any_below_opaque = []<class T>(const std::vector<T>& values) {
        const T opaque = std::is_integral_v<T> ? std::numeric_limits<T>::max() : 1;
        for (size_t i = 3; i < values.size(); i += 4) {
            if (values[i] != opaque) return true;
        }
        return false;
    };
    return std::visit(any_below_opaque, image.values);
}

}  // namespace

bool takes_an_encoding(const std::filesystem::path& path) { return extension_of(path) == ".png"; }

uint32_t add_image_map(Draft& draft, Statement& statement, const Mapping& mapping, bool is_float) {
    const std::filesystem::path path = path_of(draft, file_name(statement));
    const std::optional<float> gamma = read_gamma(draft, statement, path);
    ImageTexture texture = request_texture(draft, path, locate(statement, "filename"), mid_grey, !gamma);
    texture.mapping = mapping;
    texture.gamma = gamma.value_or(1);
    texture.wrap_u = texture.wrap_v = read_wrap(draft, statement);
    // The filters other than "point" differ only in minification, which supersampling does here.
    const std::string filter = read_filter_name(statement);
    if (filter == "point") texture.filter = ImageTexture::Filter::Nearest;
    if (!is_float) return draft.add_texture(texture);

    // As a number, pbrt-v4 takes the alpha of a PNG or EXR file that is not wholly opaque, and else the mean colour;
    // but two of its filters take red.
    texture.channel = filter == "point" || filter == "ewa" ? ImageTexture::Channel::Red : ImageTexture::Channel::Mean;
    const uint32_t index = draft.add_texture(texture);
    if (const std::string extension = extension_of(path);
        filter != "point" && (extension == ".png" || extension == ".exr")) {
        draft.tasks.defer([&scene = draft.scene, index](const Warn&) {
            auto& loaded = std::get<ImageTexture>(scene.textures[index]);
            if (loaded.image->channels == 4 && has_transparency(*whole_image(loaded)))
                loaded.channel = ImageTexture::Channel::Alpha;
        });
    }
    return index;
}

}  // namespace glimt::pbrt
