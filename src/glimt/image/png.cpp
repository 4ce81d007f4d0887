#include <glimt/image/long_jump.h>
#include <glimt/image/png.h>

#include <png.h>

#include <bit>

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
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // All but those of pixels.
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
        if (png_get_bit_depth(png_, info_) == 16) {
            image.values = rows<uint16_t>(image);
        } else {
            image.values = rows<uint8_t>(image);
        }
        return image;
    }

  private:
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

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

Image decode_png(std::string_view bytes, const Location& file) { return PngReader(bytes, file).read(file); }

}  // namespace glimt
