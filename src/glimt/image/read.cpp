#include <glimt/base/files.h>
#include <glimt/image/exr.h>
#include <glimt/image/jpeg.h>
#include <glimt/image/pfm.h>
#include <glimt/image/png.h>
#include <glimt/image/radiance.h>
#include <glimt/image/read.h>
#include <glimt/image/stb.h>
#include <glimt/image/tiff.h>
#include <glimt/image/webp.h>

#include <cerrno>

namespace glimt {
namespace {

Image decode(const std::string& bytes, const Location& file) {
    if (is_png(bytes)) return decode_png(bytes, file);
    if (is_jpeg(bytes)) return decode_jpeg(bytes, file);
    if (is_webp(bytes)) return decode_webp(bytes, file);
    if (is_exr(bytes)) return decode_exr(bytes, file);
    if (is_pfm(bytes)) return decode_pfm(bytes, file);
    if (is_radiance(bytes)) return decode_radiance(bytes, file);
    if (is_tiff(bytes)) return decode_tiff(bytes, file);
    if (bytes.starts_with("\xabKTX 20")) {
        throw Error(file, "KTX2 is not supported",
                    "convert a model's with `gltf-transform ktxdecompress IN.glb OUT.glb`, or one with `ktx extract`");
    }
    return decode_with_stb(bytes, file);
}

Error no_memory(const Location& file) {
    return Error(Message{file, "there is not enough memory for the image", "scale it down", ENOMEM});
}

}  // namespace

Image decode_image(const std::string& bytes, const Location& file, const Warn& warn) try {
    Image image = decode(bytes, file);
    replace_non_finite(image, file, warn);
    return image;
} catch (const std::bad_alloc&) {
    throw no_memory(file);
}

Image read_image(const std::filesystem::path& path, const Warn& warn) {
    return decode_image(read_file(path), {path.string()}, warn);
}

Layers read_layers(const std::filesystem::path& path) try {
    const std::string bytes = read_file(path);
    const Location file{path.string()};
    if (!is_exr(bytes)) {
        Image image = decode_image(bytes, file);
        return {image.width, image.height, {std::move(image)}};
    }
    Layers layers = decode_exr_layers(bytes, file);
    check_finite(layers.color.image, file);
    return layers;
} catch (const std::bad_alloc&) {
    throw no_memory({path.string()});
}

}  // namespace glimt
