#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/image/exr_write.h>
#include <glimt/image/false_color.h>
#include <glimt/image/pfm.h>
#include <glimt/image/png.h>
#include <glimt/image/size.h>
#include <glimt/image/stb_write.h>
#include <glimt/image/tiff_write.h>
#include <glimt/image/write.h>

#include <fmt/core.h>

#include <stdexcept>

namespace glimt {
namespace {

/// The two kinds of alpha are what the PNG and OpenEXR specifications prescribe.
enum class AlphaKind : uint8_t { None, Straight, Premultiplied };

struct ImageFormat {
    /// Null for EXR, which holds the passes too and is streamed to its file.
    std::string (*encode)(const Image&, const Mark&) = nullptr;
    /// The extension of the files that hold its passes.
    std::string_view pass_extension{};
    /// The greatest bit depth of a format of sRGB codes; 0 for one of linear floats.
    int code_bits = 0;
    AlphaKind alpha = AlphaKind::None;
    int side_limit = std::numeric_limits<int>::max();
};

ImageFormat format_to_write(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".png") return {encode_png, "png", 16, AlphaKind::Straight};
    if (extension == ".tif") return {encode_tiff, "tif", 16, AlphaKind::Straight};
    if (extension == ".tiff") return {encode_tiff, "tiff", 16, AlphaKind::Straight};
    if (extension == ".jpg" || extension == ".jpeg") return {encode_jpeg, "png", 8, AlphaKind::None, 65500};
    if (extension == ".hdr") return {encode_hdr, "pfm"};
    if (extension == ".pfm") return {encode_pfm, "pfm"};
    if (extension == ".exr") return {.alpha = AlphaKind::Premultiplied};
    throw Error({path.string()},
                extension.empty() ? "the name has no extension" : "cannot write images of type " + quote(extension),
                "end the name in .png, .jpg, .tif, .exr, .pfm or .hdr");
}

/// Converts a pass for PFM, which holds only floats, in one channel or three.
Image for_pfm(const Image& pass, const std::filesystem::path& path) {
    if (const auto* ids = std::get_if<std::vector<uint32_t>>(&pass.values)) {
        for (const uint32_t id : *ids) {
            if (static_cast<float>(id) == static_cast<double>(id)) continue;
            throw Error({path.string()}, fmt::format("a PFM file cannot hold the id {} exactly", id),
                        "write an .exr, or keep ids to the limit of 16777216");
        }
        return {pass.width, pass.height, 1, std::vector<float>(ids->begin(), ids->end())};
    }
    if (pass.channels != 2) return pass;
    std::vector<float> values(3 * pixel_count(pass));
    for (size_t i = 0; i < 2 * pixel_count(pass); ++i) values[i + i / 2] = floats_of(pass)[i];
    return {pass.width, pass.height, 3, std::move(values)};
}

std::string encode(const ImageFormat& format, const Image& image, const Picture& picture, PfmMark pfm_mark) {
    const Mark mark = mark_of(picture);
    if (format.code_bits > 0) return format.encode(quantized(image, min(picture.finish.bits, format.code_bits)), mark);
    const bool is_marked = format.encode != encode_pfm || mark.is_stopped || pfm_mark == PfmMark::Always;
    return format.encode(image, is_marked ? mark : Mark{});
}

/// The picture's colour as the format holds it, but still in floats.
Image finished_color(const std::filesystem::path& path, const ImageFormat& format, const Picture& picture) {
    const Finish& finish = picture.finish;
    checked_pixel_count(picture.color.width, picture.color.height, {path.string()});
    if (max(picture.color.width, picture.color.height) > format.side_limit) {
        throw Error({path.string()}, fmt::format("a side is above this format's limit of {} pixels", format.side_limit),
                    "write a .png");
    }
    if (picture.color.channels == 0) return picture.color;
    Image image = format.code_bits > 0 ? for_display(picture.color, finish) : picture.color;
    if (!finish.keeps_alpha || format.alpha == AlphaKind::None) return over(std::move(image), finish.background);
    return format.alpha == AlphaKind::Straight ? unpremultiplied(std::move(image)) : std::move(image);
}

void write_in_its_primaries(const std::filesystem::path& path, Image color, const Picture& picture) {
    if (picture.finish.primaries == Primaries::Rec709) {
        write_exr(path, color, picture);
        return;
    }
    Picture converted{
        .passes = picture.passes, .finish = picture.finish, .notes = picture.notes, .matrices = picture.matrices};
    for (auto& [layer, image] : converted.passes) {
        if (is_light(layer.pass) || layer.pass == Pass::Albedo) image = in_acescg(std::move(image));
    }
    write_exr(path, in_acescg(std::move(color)), converted);
}

}  // namespace

void check_image_path(const std::filesystem::path& path) {
    format_to_write(path);
    check_writable(path);
}

void check_holds_passes_alone(const std::filesystem::path& path) {
    if (format_to_write(path).encode != nullptr)
        throw Error({path.string()}, "only an EXR file holds passes without a colour", "write an .exr");
}

void warn_of_lost_alpha(const std::filesystem::path& path, const Finish& finish, const Warn& warn) {
    if (!finish.keeps_alpha || format_to_write(path).alpha != AlphaKind::None) return;
    warn({{path.string()},
          fmt::format("a {} file has no alpha, so what is transparent shows {}", extension_of(path),
                      max_component(finish.background) > 0 ? "the background colour" : "black"),
          "write a .png or an .exr"});
}

std::filesystem::path path_of_pass(const std::filesystem::path& path, const PassLayer& layer) {
    const ImageFormat format = format_to_write(path);
    if (format.encode == nullptr) return path;
    if (layer.pass == Pass::Cryptomatte) return std::filesystem::path(path).replace_extension(".cryptomatte.exr");
    return std::filesystem::path(path).replace_extension(fmt::format(".{}.{}", layer.name, format.pass_extension));
}

std::string encode_picture(const std::filesystem::path& path, const Picture& picture, PfmMark pfm_mark) {
    if (picture.color.channels == 0) check_holds_passes_alone(path);
    const ImageFormat format = format_to_write(path);
    if (format.encode == nullptr) throw std::invalid_argument("an EXR is only written to a file");
    return encode(format, finished_color(path, format, picture), picture, pfm_mark);
}

void write_picture(const std::filesystem::path& path, const Picture& picture, PfmMark pfm_mark) {
    if (const ImageFormat format = format_to_write(path); format.encode == nullptr) {
        write_in_its_primaries(path, finished_color(path, format, picture), picture);
        return;
    }
    if (picture.color.channels == 0) check_holds_passes_alone(path);
    for (const auto& [layer, values] : picture.passes) {
        const std::filesystem::path beside = path_of_pass(path, layer);
        if (layer.pass == Pass::Cryptomatte) {  // Its layers are the last, and share one file.
            write_picture(beside, {picture.color,
                                   {picture.passes.find(layer), picture.passes.end()},
                                   picture.finish,
                                   picture.has_caught_shadows,
                                   picture.notes,
                                   picture.matrices});
            break;
        }
        const ImageFormat format = format_to_write(beside);
        const Image image =
            format.code_bits > 0 ? viewable(layer.pass, values, picture.finish) : for_pfm(values, beside);
        write_file(beside, encode(format, image, picture, pfm_mark));
    }
    write_file(path, encode_picture(path, picture, pfm_mark));
}

}  // namespace glimt
