#include <glimt/base/files.h>
#include <glimt/image/exr.h>
#include <glimt/image/jpeg.h>
#include <glimt/image/pfm.h>
#include <glimt/image/png.h>
#include <glimt/image/read.h>
#include <glimt/image/stb.h>
#include <glimt/image/webp.h>

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cmath>

namespace glimt {
namespace {

Image decode(const std::string& bytes, const Location& file) try {
    if (is_png(bytes)) return decode_png(bytes, file);
    if (is_jpeg(bytes)) return decode_jpeg(bytes, file);
    if (is_webp(bytes)) return decode_webp(bytes, file);
    if (is_exr(bytes)) return decode_exr(bytes, file);
    if (is_pfm(bytes)) return decode_pfm(bytes, file);
    return decode_with_stb(bytes, file);
} catch (const std::bad_alloc&) {
    throw Error(Message{file, "there is not enough memory for the image", "scale it down", ENOMEM});
}

}  // namespace

void check_finite(const Image& image, const Location& file) {
    const auto* values = std::get_if<std::vector<float>>(&image.values);
    if (values == nullptr) return;
    const auto bad = std::ranges::find_if_not(*values, [](float value) { return std::isfinite(value); });
    if (bad == values->end()) return;
    const auto pixel = (bad - values->begin()) / image.channels;
    throw Error(file, fmt::format("pixel ({}, {}) is not a finite number", pixel % image.width, pixel / image.width));
}

Image decode_image(const std::string& bytes, const Location& file) {
    Image image = decode(bytes, file);
    check_finite(image, file);
    return image;
}

Image read_image(const std::filesystem::path& path) { return decode_image(read_file(path), {path.string()}); }

}  // namespace glimt
