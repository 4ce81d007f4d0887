#include <glimt/base/gzip.h>
#include <glimt/image/color_space.h>
#include <glimt/image/long_jump.h>
#include <glimt/image/png.h>

#include <png.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <span>

namespace glimt {
namespace {

class PngReader {
  public:
    PngReader(std::string_view bytes, const Location& file)
        : rest_(bytes),
          jump_(file),
          png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {})),
          info_(png_create_info_struct(png_)) {}
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Image read(const Location& file) {
        constexpr size_t best_deflation = 1032;
        if (info_ == nullptr) throw std::bad_alloc();
        jump_.guard([&] {
            png_set_read_fn(png_, this, supply);
            png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
            // Of the optional chunks, only those about colour are read.
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                        reinterpret_cast<png_const_bytep>("iCCP\0sRGB\0gAMA\0cHRM"), 4);
            png_read_info(png_, info_);
        });
        const png_uint_32 width = png_get_image_width(png_, info_), height = png_get_image_height(png_, info_);
        checked_pixel_count(width, height, file);
        if (png_get_rowbytes(png_, info_) * height > rest_.size() * best_deflation) throw cut_image(file);

        jump_.guard([&] {
            png_set_expand(png_);
            if (std::endian::native == std::endian::little) png_set_swap(png_);
            passes_ = png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
        });
        Image image{static_cast<int>(width), static_cast<int>(height), png_get_channels(png_, info_)};
        image.icc_profile = profile(image.channels < 3);
        if (png_get_bit_depth(png_, info_) == 16) {
            image.values = rows<uint16_t>(image);
        } else {
            image.values = rows<uint8_t>(image);
        }
        return image;
    }

  private:
    /// An ICC profile for the file's colour chunks. Empty for sRGB, and for gamma 2.2 with sRGB primaries.
    [[nodiscard]] std::string profile(bool is_grey) const {
        png_charp name = nullptr;
        png_bytep bytes = nullptr;
        png_uint_32 size = 0;
        int compression = 0;
        if (png_get_iCCP(png_, info_, &name, &compression, &bytes, &size) != 0) return {bytes, bytes + size};
        double exponent = 0;
        if (png_get_valid(png_, info_, PNG_INFO_sRGB) != 0 || png_get_gAMA(png_, info_, &exponent) == 0) return {};
        Chromaticities primaries = rec709_chromaticities;
        if (std::array<double, 8> c{};
            png_get_cHRM(png_, info_, &c[6], &c[7], c.data(), &c[1], &c[2], &c[3], &c[4], &c[5]) != 0) {
            std::ranges::copy(c, primaries.begin());
        }
        const auto is_near = [](double a, double b) { return std::abs(a - b) < 0.01; };
        if (is_near(exponent, 1 / 2.2) && std::ranges::equal(primaries, rec709_chromaticities, is_near)) return {};
        return power_profile(1 / exponent, primaries, is_grey);
    }

    template <class T>
    std::vector<T> rows(const Image& image) {
        std::vector<T> values(pixel_count(image) * image.channels);
        jump_.guard([&] {
            for (int pass = 0; pass < passes_; ++pass) {
                for (size_t first = 0; first < values.size();
                     first += static_cast<size_t>(image.width) * image.channels) {
                    png_read_row(png_, reinterpret_cast<png_bytep>(&values[first]), nullptr);
                }
            }
            png_read_end(png_, nullptr);
        });
        return values;
    }

    static void fail(png_structp png, png_const_charp reason) {
        static_cast<PngReader*>(png_get_error_ptr(png))->jump_.fail(reason);
    }

    static void supply(png_structp png, png_bytep out, size_t count) {
        PngReader& reader = *static_cast<PngReader*>(png_get_io_ptr(png));
        if (count > reader.rest_.size()) reader.jump_.fail();
        reader.rest_.remove_prefix(reader.rest_.copy(reinterpret_cast<char*>(out), count));
    }

    std::string_view rest_;
    LongJump jump_;
    png_structp png_;
    png_infop info_;
    int passes_ = 1;
};

std::string png_chunk(const std::string& type, const std::string& data) {
    const auto big_endian = [](size_t number) {
        std::array<png_byte, 4> bytes{};
        png_save_uint_32(bytes.data(), static_cast<png_uint_32>(number));
        return std::string(bytes.begin(), bytes.end());
    };
    return big_endian(data.size()) + type + data + big_endian(checksum(type + data));
}

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

Image decode_png(std::string_view bytes, const Location& file) { return PngReader(bytes, file).read(file); }

std::string encode_data_png(const Image& image) {
    struct Writer {
        png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
        png_infop info = png_create_info_struct(png);
        std::string bytes;
        ~Writer() { png_destroy_write_struct(&png, &info); }
    };
    const auto append = [](png_structp png, png_bytep data, size_t count) {
        try {
            static_cast<Writer*>(png_get_io_ptr(png))->bytes.append(reinterpret_cast<const char*>(data), count);
            return;
        } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the jump must not leave a handler.
        }
        png_longjmp(png, 1);
    };
    constexpr std::array color_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                     PNG_COLOR_TYPE_RGBA};
    const auto writer = std::make_unique<Writer>();
    png_struct* const png = writer->png;
    if (writer->info == nullptr) throw std::bad_alloc();
    if (setjmp(png_jmpbuf(png)) != 0) throw std::bad_alloc();  // Nothing else can fail.

    const auto codes = std::visit([](const auto& values) { return std::as_bytes(std::span(values)); }, image.values);
    const int bits = std::holds_alternative<std::vector<uint16_t>>(image.values) ? 16 : 8;
    png_set_write_fn(png, writer.get(), append, [](png_structp) {});
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_compression_level(png, bits == 16 ? 1 : 3);  // The low bits are noise, which more effort does not compress.
    png_set_IHDR(png, writer->info, image.width, image.height, bits, color_types.at(image.channels - 1),
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, writer->info);
    if (std::endian::native == std::endian::little) png_set_swap(png);
    for (size_t first = 0; first < codes.size(); first += codes.size() / image.height) {
        png_write_row(png, reinterpret_cast<png_const_bytep>(&codes[first]));
    }
    png_write_end(png, nullptr);
    return std::move(writer->bytes);
}

std::string encode_png(const Image& image, const Mark& mark) {
    constexpr size_t after_header = 33;
    std::string file = encode_data_png(image);
    const std::string text = std::string("Software") + '\0' + mark_text(mark), chunk = png_chunk("tEXt", text);
    file.insert(after_header, chunk + png_chunk("sRGB", {'\0'}));  // The perceptual intent.
    seal(file);
    return file.replace(after_header, chunk.size(), png_chunk("tEXt", file.substr(after_header + 8, text.size())));
}

}  // namespace glimt
