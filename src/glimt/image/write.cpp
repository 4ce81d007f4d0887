#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/image/exr.h>
#include <glimt/image/pfm.h>
#include <glimt/image/size.h>
#include <glimt/image/stb_write.h>
#include <glimt/image/write.h>

namespace glimt {
namespace {

/// The two kinds of alpha are what the PNG and OpenEXR specifications prescribe.
enum class AlphaKind : uint8_t { None, Straight, Premultiplied };

struct ImageFormat {
    std::string (*encode)(const Image&);
    bool is_for_display = false;
    AlphaKind alpha = AlphaKind::None;
};

ImageFormat format_to_write(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".png") return {.encode = encode_png, .is_for_display = true, .alpha = AlphaKind::Straight};
    if (extension == ".jpg" || extension == ".jpeg") return {.encode = encode_jpeg, .is_for_display = true};
    if (extension == ".hdr") return {.encode = encode_hdr};
    if (extension == ".exr") return {.encode = encode_exr, .alpha = AlphaKind::Premultiplied};
    if (extension == ".pfm") return {.encode = encode_pfm};
    throw Error({path.string()},
                extension.empty() ? "the name has no extension" : "cannot write images of type " + quote(extension),
                "end the name in .png, .jpg, .exr, .pfm or .hdr");
}

}  // namespace

void check_image_path(const std::filesystem::path& path) {
    format_to_write(path);
    check_writable(path);
}

bool holds_alpha(const std::filesystem::path& path) { return format_to_write(path).alpha != AlphaKind::None; }

void write_image(const std::filesystem::path& path, Image image, const Finish& finish) {
    const ImageFormat format = format_to_write(path);
    checked_pixel_count(image.width, image.height, {path.string()});
    if (format.is_for_display) image = for_display(std::move(image), finish);
    if (!finish.keeps_alpha || format.alpha == AlphaKind::None) {
        image = over(std::move(image), finish.background);
    } else if (format.alpha == AlphaKind::Straight) {
        image = unpremultiplied(std::move(image));
    }
    write_file(path, format.encode(image));
}

}  // namespace glimt
