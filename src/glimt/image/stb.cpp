#include <glimt/image/orientation.h>
#include <glimt/image/size.h>
#include <glimt/image/stb.h>

#include <stb_image.h>

#include <algorithm>
#include <limits>
#include <memory>

namespace glimt {
namespace {

/// Input for stb_image that detects truncation. stb reads zeros past the end of a file, which invents pixels and can
/// loop for ever in an HDR row. So we pad with ones, and check whether any were read.
struct Source {
    static constexpr size_t padding = 1 << 19;  // The longest HDR row fits.

    std::string_view bytes;
    size_t position = 0;
    /// stb's own buffer. Only the read that fills it may run past the end of a whole file.
    const char* read_ahead = nullptr;
    bool was_cut_short = false;

    static int read(void* user, char* out, int count) {
        Source& source = *static_cast<Source*>(user);
        if (source.read_ahead == nullptr) source.read_ahead = out;
        const auto copied =
            static_cast<int>(source.bytes.copy(out, count, std::min(source.position, source.bytes.size())));
        const int given = out == source.read_ahead && copied > 0 ? copied : count;
        if (copied < given) source.was_cut_short = true;
        if (source.position > source.bytes.size() + padding) return 0;
        std::fill(out + copied, out + given, 1);
        source.position += given;
        return given;
    }
    static void skip(void* user, int count) { static_cast<Source*>(user)->position += count; }
    static int at_end(void* user) {
        const Source& source = *static_cast<Source*>(user);
        return source.position >= source.bytes.size() ? 1 : 0;
    }
};

template <class T>
Image decode(T* (*load)(const stbi_io_callbacks*, void*, int*, int*, int*, int), Source source, const Location& file) {
    constexpr stbi_io_callbacks callbacks{Source::read, Source::skip, Source::at_end};
    Image image;
    const std::unique_ptr<T, void (*)(void*)> pixels(
        load(&callbacks, &source, &image.width, &image.height, &image.channels, 0), stbi_image_free);
    if (source.was_cut_short) throw cut_image(file);
    if (!pixels) {
        const char* reason = stbi_failure_reason();
        if (reason != nullptr && std::string_view(reason) == "outofmem") throw std::bad_alloc();
        throw damaged_image(file, reason != nullptr ? reason : "it cannot be decoded");
    }
    const size_t count = checked_pixel_count(image.width, image.height, file) * image.channels;
    image.values = std::vector<T>(pixels.get(), pixels.get() + count);
    return image;
}

/// Applies what stb ignores in the TGA descriptor byte: the number of alpha bits, and right-to-left rows.
Image as_described(Image tga, uint8_t descriptor) {
    auto& values = std::get<std::vector<uint8_t>>(tga.values);
    if (tga.channels == 4 && descriptor % 16 == 0) {
        bool is_padding = true;  // Many writers declare no alpha, and store one all the same.
        for (size_t i = 3; i < values.size(); i += 4) is_padding = is_padding && values[i] == 0;
        for (size_t i = 3; is_padding && i < values.size(); i += 4) values[i] = 255;
    }
    return upright(std::move(tga), {.starts_at_right = (descriptor & 16) != 0});
}

}  // namespace

Image decode_with_stb(std::string_view bytes, const Location& file) {
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto size = static_cast<int>(std::min<size_t>(bytes.size(), std::numeric_limits<int>::max()));
    int width = 0, height = 0, channels = 0;
    // stb misreads some PNM files, and a damaged GIF, PSD or Softimage PIC can crash it.
    const bool may_be_tga = size > 1 && data[1] <= 1;
    if (!(may_be_tga || bytes.starts_with("BM") || bytes.starts_with("#?")) ||
        stbi_info_from_memory(data, size, &width, &height, &channels) == 0) {
        throw Error(file, "the file is not an image that can be read, or its header is damaged or above stb's limit",
                    "save it as PNG, JPEG, WebP, TIFF, TGA, BMP, HDR, PFM or EXR");
    }
    constexpr size_t most_pixels_in_a_byte = 64;     // TGA stores a run of 128 in two bytes.
    const int64_t rows = std::abs(int64_t{height});  // A BMP stored from the top has a negative height.
    if (checked_pixel_count(width, rows, file) > bytes.size() * most_pixels_in_a_byte) throw cut_image(file);
    if (stbi_is_hdr_from_memory(data, size) != 0) return decode(stbi_loadf_from_callbacks, {bytes}, file);
    Image image = decode(stbi_load_from_callbacks, {bytes}, file);
    return may_be_tga ? as_described(std::move(image), data[17]) : std::move(image);
}

}  // namespace glimt
