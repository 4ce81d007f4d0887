#include <glimt/image/color_space.h>
#include <glimt/image/orientation.h>
#include <glimt/image/size.h>
#include <glimt/image/tiff.h>
#include <glimt/image/tiff_file.h>

#include <fmt/core.h>
#include <half.h>

#include <algorithm>
#include <cstring>
#include <limits>

namespace glimt {
namespace {

struct TiffLayout {
    uint32_t width = 0, height = 0;
    uint16_t photometric = 0, bits = 0, samples = 0;
    bool has_floats = false;
    /// How many samples of a pixel are colour, and how many are colour or alpha.
    int colors = 0, channels = 0;
};

template <class T>
T load(const uint8_t* line, size_t index) {
    T value{};
    std::memcpy(static_cast<void*>(&value), line + index * sizeof(T), sizeof(T));
    return value;
}

float float_sample(const uint8_t* line, size_t index, int bits) {
    if (bits == 16) return load<Imath::half>(line, index);
    return bits == 32 ? load<float>(line, index) : static_cast<float>(load<double>(line, index));
}

/// libtiff puts whole words in the machine's order. Other sizes are packed from the highest bit.
uint32_t integer_sample(const uint8_t* line, size_t index, int bits) {
    if (bits == 8) return line[index];
    if (bits == 16) return load<uint16_t>(line, index);
    if (bits == 32) return load<uint32_t>(line, index);
    uint32_t code = 0;
    for (size_t bit = index * bits; bit < (index + 1) * bits; ++bit)
        code = 2 * code + ((line[bit / 8] >> (7 - bit % 8)) & 1);
    return code;
}

/// Tiles are decoded whole, and may all share their bytes, so their padding counts too.
void check_tile_size(const TiffFile& tiff, const TiffLayout& layout, size_t width, size_t height) {
    checked_pixel_count(static_cast<int64_t>(width), static_cast<int64_t>(height), tiff.location());
    const auto padded = [](size_t side, size_t tile) { return (side + tile - 1) / tile * tile; };
    if (padded(layout.width, width) * padded(layout.height, height) > 4 * image_pixel_limit)
        throw damaged_image(tiff.location(), "its tiles reach far beyond its edges");
}

/// The first `channels` samples of each pixel, as `sample(line, index)` gives them. A strip is a tile as wide as the
/// image.
template <class T>
Image read_tiles(const TiffFile& tiff, const TiffLayout& layout, auto sample) {
    const bool is_tiled = TIFFIsTiled(tiff.get()) != 0;
    const size_t width = layout.width, height = layout.height, channels = layout.channels;
    const size_t tile_width = is_tiled ? tiff.field<uint32_t>(TIFFTAG_TILEWIDTH) : width;
    const size_t tile_height = is_tiled ? tiff.field<uint32_t>(TIFFTAG_TILELENGTH)
                                        : std::min<size_t>(tiff.field<uint32_t>(TIFFTAG_ROWSPERSTRIP), height);
    const bool is_planar = tiff.field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const size_t planes = is_planar ? channels : 1, stride = is_planar ? 1 : layout.samples;
    const size_t line_size = (tile_width * stride * layout.bits + 7) / 8;
    check_tile_size(tiff, layout, tile_width, tile_height);
    // Uninitialised, so a false size in a small file commits no memory.
    const auto tile = std::make_unique_for_overwrite<uint8_t[]>(line_size * tile_height);  // NOLINT(*-avoid-c-arrays)
    std::vector<T> values;
    values.reserve(width * height * channels);

    const auto read_tile = [&](uint32_t left, uint32_t top, uint16_t plane) {
        const size_t rows = std::min(tile_height, height - top), columns = std::min(tile_width, width - left);
        const auto size = static_cast<tmsize_t>(line_size * (is_tiled ? tile_height : rows));
        tiff.check(size == (is_tiled ? TIFFReadEncodedTile(tiff.get(), TIFFComputeTile(tiff.get(), left, top, 0, plane),
                                                           tile.get(), size)
                                     : TIFFReadEncodedStrip(tiff.get(), TIFFComputeStrip(tiff.get(), top, plane),
                                                            tile.get(), size)));
        values.resize((top + rows) * width * channels);
        for (size_t y = 0; y < rows; ++y) {
            T* out = &values[((top + y) * width + left) * channels + plane];
            for (size_t x = 0; x < columns; ++x) {
                for (size_t c = 0; c < channels / planes; ++c) {
                    out[x * channels + c] = static_cast<T>(sample(&tile[y * line_size], x * stride + c));
                }
            }
        }
    };
    for (size_t top = 0; top < height; top += tile_height) {
        for (size_t left = 0; left < width; left += tile_width) {
            for (size_t plane = 0; plane < planes; ++plane) read_tile(left, top, plane);
        }
    }
    return {static_cast<int>(width), static_cast<int>(height), layout.channels, std::move(values)};
}

Image read_palette(const TiffFile& tiff, const TiffLayout& layout) {
    const uint16_t *red = nullptr, *green = nullptr, *blue = nullptr;
    tiff.check(layout.bits <= 16 && TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &red, &green, &blue) != 0);
    const size_t entries = size_t{1} << layout.bits;
    // The map has 16 bits, but some writers put a byte in its upper half, and some in its lower.
    const auto all_are = [&](auto test) {
        return std::ranges::all_of(std::array{red, green, blue},
                                   [&](auto* map) { return std::all_of(map, map + entries, test); });
    };
    double scale = all_are([](int code) { return code % 256 == 0; }) ? 257.0 / 256 : 1;
    if (all_are([](int code) { return code < 256; })) scale = 257;
    Image image = read_tiles<uint16_t>(
        tiff, layout, [&](const uint8_t* line, size_t i) { return integer_sample(line, i, layout.bits); });
    const auto& indices = std::get<std::vector<uint16_t>>(image.values);
    std::vector<uint16_t> values;
    for (size_t i = 0; i < indices.size(); i += image.channels) {
        for (const uint16_t* map : {red, green, blue}) values.push_back(static_cast<uint16_t>(map[indices[i]] * scale));
        if (image.channels == 2)
            values.push_back(static_cast<uint16_t>(indices[i + 1] * size_t{65535} / (entries - 1)));
    }
    return {image.width, image.height, image.channels + 2, std::move(values)};
}

/// Reads integers, scaled to the range of `T`, with black at 0 and straight alpha.
template <class T>
Image read_codes(const TiffFile& tiff, const TiffLayout& layout, bool is_premultiplied) {
    constexpr uint64_t full = std::numeric_limits<T>::max();
    const uint64_t greatest = (uint64_t{1} << layout.bits) - 1;
    Image image = read_tiles<T>(tiff, layout, [&](const uint8_t* line, size_t i) {
        const uint64_t code = integer_sample(line, i, layout.bits);
        return greatest == full ? code : (code * full + greatest / 2) / greatest;
    });
    const bool is_negative = layout.photometric == PHOTOMETRIC_MINISWHITE;
    auto& values = std::get<std::vector<T>>(image.values);
    for (size_t i = 0; (is_negative || is_premultiplied) && i < values.size(); i += image.channels) {
        const uint64_t alpha = is_premultiplied ? values[i + layout.colors] : full;
        for (size_t c = i; c < i + layout.colors; ++c) {
            if (alpha > 0) values[c] = static_cast<T>(std::min(full, (values[c] * full + alpha / 2) / alpha));
            if (is_negative) values[c] = static_cast<T>(full - values[c]);
        }
    }
    return image;
}

/// libtiff itself makes 8 bits of RGB from YCbCr, Lab and the like. Its lines stay in the file's order.
Image read_converted(const TiffFile& tiff, const TiffLayout& layout) {
    const size_t count = size_t{layout.width} * layout.height;
    const auto pixels = std::make_unique_for_overwrite<uint32_t[]>(count);  // NOLINT(*-avoid-c-arrays)
    tiff.check(TIFFReadRGBAImageOriented(tiff.get(), layout.width, layout.height, pixels.get(),
                                         tiff.field<uint16_t>(TIFFTAG_ORIENTATION), 1) != 0);
    std::vector<uint8_t> values(3 * count);
    for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<uint8_t>(pixels[i / 3] >> (8 * (i % 3)));
    return {static_cast<int>(layout.width), static_cast<int>(layout.height), 3, std::move(values)};
}

/// 0 for a kind of colour that libtiff has to convert.
int colors_in(uint16_t photometric) {
    if (photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_MINISWHITE ||
        photometric == PHOTOMETRIC_PALETTE)
        return 1;
    if (photometric == PHOTOMETRIC_RGB) return 3;
    return photometric == PHOTOMETRIC_SEPARATED ? 4 : 0;
}

TiffLayout layout_of(const TiffFile& tiff) {
    constexpr int sample_limit = 32;
    const auto format = tiff.field<uint16_t>(TIFFTAG_SAMPLEFORMAT);
    TiffLayout layout{.width = tiff.field<uint32_t>(TIFFTAG_IMAGEWIDTH),
                      .height = tiff.field<uint32_t>(TIFFTAG_IMAGELENGTH),
                      .bits = tiff.field<uint16_t>(TIFFTAG_BITSPERSAMPLE),
                      .samples = tiff.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
                      .has_floats = format == SAMPLEFORMAT_IEEEFP};
    checked_pixel_count(layout.width, layout.height, tiff.location());
    if (TIFFGetField(tiff.get(), TIFFTAG_PHOTOMETRIC, &layout.photometric) == 0) {
        layout.photometric = layout.samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
    }
    layout.colors = colors_in(layout.photometric);
    if (layout.colors == 0) return layout;
    // Arrays of three or four channels are often saved as grey with extra samples.
    if (layout.photometric == PHOTOMETRIC_MINISBLACK && (layout.samples == 3 || layout.samples == 4)) layout.colors = 3;
    layout.channels = std::min<int>(layout.samples, layout.colors + 1);

    const bool is_readable = layout.has_floats ? layout.colors < 4 && layout.photometric != PHOTOMETRIC_PALETTE &&
                                                     (layout.bits == 16 || layout.bits == 32 || layout.bits == 64)
                                               : (format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID) &&
                                                     layout.bits > 0 && (layout.bits <= 16 || layout.bits == 32);
    if (!is_readable || layout.samples < layout.colors || layout.samples > sample_limit) {
        const char* integers = format == SAMPLEFORMAT_UINT ? "integers" : "signed or complex numbers";
        throw Error(tiff.location(),
                    fmt::format("a TIFF image cannot be read with {} {} of {} bits in a pixel", layout.samples,
                                layout.has_floats ? "floats" : integers, layout.bits),
                    "save it as grey or RGB, with unsigned integers of 8 or 16 bits, or with floats");
    }
    return layout;
}

Image read_pixels(const TiffFile& tiff, const TiffLayout& layout) {
    if (layout.colors == 0) return read_converted(tiff, layout);
    if (layout.photometric == PHOTOMETRIC_PALETTE) return read_palette(tiff, layout);
    uint16_t extras = 0;
    const uint16_t* kinds = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    const bool is_premultiplied = layout.channels > layout.colors && extras > 0 && kinds[0] == EXTRASAMPLE_ASSOCALPHA;
    if (!layout.has_floats) {
        return layout.bits <= 8 ? read_codes<uint8_t>(tiff, layout, is_premultiplied)
                                : read_codes<uint16_t>(tiff, layout, is_premultiplied);
    }
    Image image = read_tiles<float>(tiff, layout,
                                    [&](const uint8_t* line, size_t i) { return float_sample(line, i, layout.bits); });
    image.is_premultiplied = is_premultiplied;
    return image;
}

}  // namespace

bool is_tiff(std::string_view bytes) {
    using namespace std::string_view_literals;
    return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, bytes.substr(0, 4)) > 0;
}

Image decode_tiff(std::string_view bytes, const Location& file) {
    const TiffFile tiff(bytes, file);
    const TiffLayout layout = layout_of(tiff);
    // libtiff would read a strip that has no offset from the start of the file.
    const uint32_t pieces =
        TIFFIsTiled(tiff.get()) != 0 ? TIFFNumberOfTiles(tiff.get()) : TIFFNumberOfStrips(tiff.get());
    if (TIFFGetStrileOffset(tiff.get(), pieces - 1) == 0) throw cut_image(file);
    Image image = read_pixels(tiff, layout);
    uint32_t size = 0;
    const char* profile = nullptr;
    if (TIFFGetField(tiff.get(), TIFFTAG_ICCPROFILE, &size, &profile) != 0) image.icc_profile.assign(profile, size);
    if (layout.photometric == PHOTOMETRIC_SEPARATED) image = cmyk_to_rgb(std::move(image));

    // The codes go clockwise from the top left for rows, and then again for columns.
    const int code = tiff.field<uint16_t>(TIFFTAG_ORIENTATION) - ORIENTATION_TOPLEFT, corner = code % 4;
    return upright(std::move(image), {code >= 4, corner == 1 || corner == 2, corner >= 2});
}

}  // namespace glimt
