#include <glimt/image/color_space.h>
#include <glimt/image/jpeg.h>
#include <glimt/image/long_jump.h>

#include <array>
#include <cstdlib>

// clang-format off: each needs the one before.
#include <cstdio>
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace glimt {
namespace {

class JpegReader {
  public:
    explicit JpegReader(const Location& file) : jump_(file) {
        jpeg_.err = jpeg_std_error(&errors_);
        jpeg_.client_data = this;
        errors_.error_exit = fail;
        errors_.emit_message = on_message;
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

    Image read(std::string_view bytes, const Location& file) try {
        constexpr size_t most_pixels_in_a_byte = size_t{8} * 128;  // One bit for a subsampled block.
        jump_.guard([&] {
            jpeg_create_decompress(&jpeg_);
            jpeg_.progress = &progress_;
            jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
            jpeg_save_markers(&jpeg_, icc_marker, 0xffff);
            jpeg_read_header(&jpeg_, TRUE);
        });
        std::string icc_profile = profile();
        const size_t count = checked_pixel_count(jpeg_.image_width, jpeg_.image_height, file);
        if (count > bytes.size() * most_pixels_in_a_byte) throw cut_image(file);
        if (jpeg_.out_color_space == JCS_UNKNOWN) throw damaged_image(file, "its colours are of no known kind");

        jump_.guard([&] { jpeg_start_decompress(&jpeg_); });
        std::vector<uint8_t> values(count * jpeg_.output_components);
        jump_.guard([&] {
            while (jpeg_.output_scanline < jpeg_.output_height) {
                JSAMPROW row = &values[values.size() / jpeg_.output_height * jpeg_.output_scanline];
                jpeg_read_scanlines(&jpeg_, &row, 1);
            }
            jpeg_finish_decompress(&jpeg_);
        });
        Image image{static_cast<int>(jpeg_.output_width), static_cast<int>(jpeg_.output_height),
                    jpeg_.output_components, std::move(values)};
        image.icc_profile = std::move(icc_profile);
        if (jpeg_.out_color_space != JCS_CMYK) return image;
        for (uint8_t& ink : std::get<std::vector<uint8_t>>(image.values))
            ink = 255 - ink;  // Adobe stores CMYK inverted.
        return cmyk_to_rgb(std::move(image));
    } catch (const Error&) {
        if (errors_.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
        throw;
    }

  private:
    static constexpr int icc_marker = JPEG_APP0 + 2;

    std::string profile() {
        JOCTET* bytes = nullptr;
        unsigned size = 0;
        jump_.guard([&] { jpeg_read_icc_profile(&jpeg_, &bytes, &size); });
        const std::unique_ptr<JOCTET, decltype(&std::free)> owner(bytes, std::free);
        return {bytes, bytes + size};
    }

    static JpegReader& reader_of(j_common_ptr jpeg) { return *static_cast<JpegReader*>(jpeg->client_data); }

    static void fail(j_common_ptr jpeg) {
        std::array<char, JMSG_LENGTH_MAX> reason{};
        if (jpeg->err->msg_code != JWRN_JPEG_EOF) jpeg->err->format_message(jpeg, reason.data());
        reader_of(jpeg).jump_.fail(reason.data());
    }

    /// Treats libjpeg's warnings as errors, since it then invents pixels, except for a few harmless ones.
    static void on_message(j_common_ptr jpeg, int level) {
        const int code = jpeg->err->msg_code;
        const bool is_harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                                 code == JWRN_NOT_SEQUENTIAL || code == JWRN_BOGUS_ICC;
        if (level < 0 && !is_harmless) fail(jpeg);
        if (code == JTRC_MISC_MARKER && jpeg->err->msg_parm.i[0] == icc_marker) reader_of(jpeg).count_saved_marker();
    }

    /// libjpeg walks its list of saved markers to add each one. An ICC profile takes at most 255.
    void count_saved_marker() {
        if (++saved_markers_ > 1000) jump_.fail("it has more APP2 markers than the limit of 1000");
    }

    /// Limits the scans of a progressive file: each costs a few bytes, but a pass over the whole image.
    static void count_scans(j_common_ptr jpeg) {
        JpegReader& reader = reader_of(jpeg);
        if (reader.jpeg_.input_scan_number > 100) reader.jump_.fail("it has more scans than the limit of 100");
    }

    LongJump jump_;
    jpeg_decompress_struct jpeg_{};
    jpeg_error_mgr errors_{};
    jpeg_progress_mgr progress_{count_scans, 0, 0, 0, 0};
    int saved_markers_ = 0;
};

}  // namespace

bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xff\xd8"); }

Image decode_jpeg(std::string_view bytes, const Location& file) { return JpegReader(file).read(bytes, file); }

}  // namespace glimt
