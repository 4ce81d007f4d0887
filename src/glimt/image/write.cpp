#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/image/exr.h>
#include <glimt/image/pfm.h>
#include <glimt/image/size.h>
#include <glimt/image/stb_write.h>
#include <glimt/image/write.h>

namespace glimt {
namespace {

using Encoder = std::string (*)(const Image&);

Encoder encoder_for(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".png") return encode_png;
    if (extension == ".jpg" || extension == ".jpeg") return encode_jpeg;
    if (extension == ".hdr") return encode_hdr;
    if (extension == ".exr") return encode_exr;
    if (extension == ".pfm") return encode_pfm;
    throw Error({path.string()},
                extension.empty() ? "the name has no extension" : "cannot write images of type " + quote(extension),
                "end the name in .png, .jpg, .exr, .pfm or .hdr");
}

}  // namespace

void check_image_path(const std::filesystem::path& path) {
    encoder_for(path);
    check_writable(path);
}

void write_image(const std::filesystem::path& path, const Image& image) {
    const Encoder encode = encoder_for(path);
    checked_pixel_count(image.width, image.height, {path.string()});
    write_file(path, encode(image));
}

}  // namespace glimt
