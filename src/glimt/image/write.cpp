#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/image/exr_write.h>
#include <glimt/image/false_color.h>
#include <glimt/image/pfm.h>
#include <glimt/image/size.h>
#include <glimt/image/stb_write.h>
#include <glimt/image/write.h>

#include <fmt/core.h>

namespace glimt {
namespace {

/// The two kinds of alpha are what the PNG and OpenEXR specifications prescribe.
enum class AlphaKind : uint8_t { None, Straight, Premultiplied };

struct ImageFormat {
    /// Null for EXR, which takes more than an image.
    std::string (*encode)(const Image&, const Mark&) = nullptr;
    bool is_for_display = false;
    AlphaKind alpha = AlphaKind::None;
    int side_limit = std::numeric_limits<int>::max();
};

ImageFormat format_to_write(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".png") return {.encode = encode_png, .is_for_display = true, .alpha = AlphaKind::Straight};
    if (extension == ".jpg" || extension == ".jpeg") {
        return {.encode = encode_jpeg, .is_for_display = true, .side_limit = 65500};
    }
    if (extension == ".hdr") return {.encode = encode_hdr};
    if (extension == ".exr") return {.alpha = AlphaKind::Premultiplied};
    if (extension == ".pfm") return {.encode = encode_pfm};
    throw Error({path.string()},
                extension.empty() ? "the name has no extension" : "cannot write images of type " + quote(extension),
                "end the name in .png, .jpg, .exr, .pfm or .hdr");
}

/// PFM has floats alone, in one channel or three.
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

Mark mark_for(bool is_pfm, const Picture& picture, PfmMark when) {
    const Mark mark = mark_of(picture);
    return !is_pfm || mark.is_stopped || when == PfmMark::Always ? mark : Mark{};
}

}  // namespace

void check_image_path(const std::filesystem::path& path) {
    format_to_write(path);
    check_writable(path);
}

void warn_of_lost_alpha(const std::filesystem::path& path, const Finish& finish, const Warn& warn) {
    if (!finish.keeps_alpha || format_to_write(path).alpha != AlphaKind::None) return;
    warn({{path.string()},
          fmt::format("a {} file has no alpha, so what is transparent shows {}", extension_of(path),
                      max_component(finish.background) > 0 ? "the background colour" : "black"),
          "write a .png or an .exr"});
}

std::filesystem::path path_of_pass(const std::filesystem::path& path, Pass pass) {
    const ImageFormat format = format_to_write(path);
    if (format.encode == nullptr) return path;
    return std::filesystem::path(path).replace_extension(
        fmt::format(".{}.{}", name_of(pass), format.is_for_display ? "png" : "pfm"));
}

std::string encode_picture(const std::filesystem::path& path, const Picture& picture, PfmMark pfm_mark) {
    const ImageFormat format = format_to_write(path);
    const Finish& finish = picture.finish;
    checked_pixel_count(picture.color.width, picture.color.height, {path.string()});
    if (max(picture.color.width, picture.color.height) > format.side_limit) {
        throw Error({path.string()}, fmt::format("a side is above this format's limit of {} pixels", format.side_limit),
                    "write a .png");
    }
    Image image = format.is_for_display ? for_display(picture.color, finish) : picture.color;
    if (!finish.keeps_alpha || format.alpha == AlphaKind::None) {
        image = over(std::move(image), finish.background);
    } else if (format.alpha == AlphaKind::Straight) {
        image = unpremultiplied(std::move(image));
    }
    return format.encode != nullptr ? format.encode(image, mark_for(format.encode == encode_pfm, picture, pfm_mark))
                                    : encode_exr(image, picture);
}

void write_picture(const std::filesystem::path& path, const Picture& picture, PfmMark pfm_mark) {
    const ImageFormat format = format_to_write(path);
    const Mark mark = mark_for(!format.is_for_display, picture, pfm_mark);
    for (const auto& [pass, values] : picture.passes) {
        const std::filesystem::path beside = path_of_pass(path, pass);
        if (beside == path) break;
        write_file(beside, format.is_for_display ? encode_png(viewable(pass, values), mark)
                                                 : encode_pfm(for_pfm(values, beside), mark));
    }
    write_file(path, encode_picture(path, picture, pfm_mark));
}

}  // namespace glimt
