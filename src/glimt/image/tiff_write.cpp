#include <glimt/image/color_space.h>
#include <glimt/image/tiff_file.h>
#include <glimt/image/tiff_write.h>

#include <algorithm>
#include <new>
#include <span>

namespace glimt {

std::string encode_tiff(const Image& image, const Mark& mark) {
    constexpr int strip_rows = 16;
    const auto codes = std::visit([](const auto& values) { return std::as_bytes(std::span(values)); }, image.values);
    const size_t strip_size = codes.size() / image.height * strip_rows;
    const std::string profile = srgb_profile();
    const uint16_t straight_alpha = EXTRASAMPLE_UNASSALPHA;

    TiffFile file;
    TIFF* const tiff = file.get();
    const auto check = [](bool has_succeeded) {
        if (!has_succeeded) throw std::bad_alloc();  // Nothing else can fail in memory.
    };
    const auto set = [&](uint32_t tag, auto... values) { check(TIFFSetField(tiff, tag, values...) != 0); };
    set(TIFFTAG_IMAGEWIDTH, image.width);
    set(TIFFTAG_IMAGELENGTH, image.height);
    set(TIFFTAG_SAMPLESPERPIXEL, image.channels);
    set(TIFFTAG_BITSPERSAMPLE, std::holds_alternative<std::vector<uint16_t>>(image.values) ? 16 : 8);
    set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_ROWSPERSTRIP, strip_rows);
    set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    set(TIFFTAG_XRESOLUTION, 72.0);
    set(TIFFTAG_YRESOLUTION, 72.0);
    set(TIFFTAG_SOFTWARE, mark_text(mark).c_str());
    set(TIFFTAG_ICCPROFILE, static_cast<uint32_t>(profile.size()), profile.data());
    if (image.channels == 4) set(TIFFTAG_EXTRASAMPLES, 1, &straight_alpha);

    // The mark must be near the start of the file, so the tags go before the list of strips and the pixels.
    check(TIFFDeferStrileArrayWriting(tiff) != 0 && TIFFWriteCheck(tiff, 0, "") != 0 && TIFFWriteDirectory(tiff) != 0 &&
          TIFFSetDirectory(tiff, 0) != 0 && TIFFForceStrileArrayWriting(tiff) != 0);
    for (uint32_t strip = 0; strip * strip_size < codes.size(); ++strip) {
        const auto rest = codes.subspan(strip * strip_size);
        std::vector rows(rest.data(), rest.data() + std::min(strip_size, rest.size()));  // libtiff may change them.
        check(TIFFWriteEncodedStrip(tiff, strip, rows.data(), std::ssize(rows)) >= 0);
    }
    check(TIFFFlush(tiff) != 0);
    std::string bytes = std::move(file).finish();
    seal(bytes);
    return bytes;
}

}  // namespace glimt
