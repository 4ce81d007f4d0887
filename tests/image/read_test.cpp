#include <glimt/image/read.h>
#include <glimt/image/write.h>

#include <gmock/gmock.h>
#include <support/files.h>

namespace glimt {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

Image image_from(std::string_view bytes) { return read_image(test::Folder().write("image", bytes)); }

std::string image_error(std::string_view bytes) {
    return test::error_of([&] { return image_from(bytes); });
}

/// Of 24-bit pixels in rows from the bottom.
std::string tga_header(int width, int height) {
    const auto word = [](int n) { return std::string{static_cast<char>(n), static_cast<char>(n >> 8)}; };
    return "\0\0\2\0\0\0\0\0\0\0\0\0"s + word(width) + word(height) + "\x18\0"s;
}

/// A small file of the format that the name asks for.
std::string ramp_as(const char* name) {
    std::vector<float> values(size_t{3} * 9 * 5);
    for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i) / 200;
    const test::Folder folder;
    write_picture(folder.path() / name, {{9, 5, 3, values}});
    return read_file(folder.path() / name);
}

}  // namespace

TEST(ReadImage, RowsRunFromTheTopAndBytesAreKept) {
    const Image image = image_from(tga_header(1, 2) + "\1\2\3\4\5\6");  // Blue, green, red.
    EXPECT_EQ(std::tuple(image.width, image.height, image.channels), std::tuple(1, 2, 3));
    EXPECT_THAT(std::get<0>(image.values), ElementsAre(6, 5, 4, 3, 2, 1));
}

TEST(ReadImage, SixteenBitSamplesAreKept) {
    // A PNG of one pixel: grey 0x1234, alpha 0xabcd.
    const Image image = image_from(
        "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x01\x00\x00\x00\x01"
        "\x10\x04\x00\x00\x00\xe5\x8c\xd0\x41\x00\x00\x00\x0d\x49\x44\x41\x54\x78\x9c\x63\x10\x32\x59\x7d"
        "\x16\x00\x03\x0c\x01\xbf\x6e\xb9\xc6\x5d\x00\x00\x00\x00\x49\x45\x4e\x44\xae\x42\x60\x82"s);
    EXPECT_EQ(image.channels, 2);
    EXPECT_THAT(std::get<std::vector<uint16_t>>(image.values), ElementsAre(0x1234, 0xabcd));
}

TEST(ReadImage, WebpHasStraightAlphaAndACutOneIsAnError) {
    // Two pixels, one above the other, as Pillow saves them without loss.
    const std::string bytes =
        "\x52\x49\x46\x46\x2c\x00\x00\x00\x57\x45\x42\x50\x56\x50\x38\x4c\x20\x00\x00\x00\x2f\x00\x40\x00"
        "\x10\x0f\x70\x01\x9d\x8d\x21\xc8\xb6\x0d\x6d\x3b\xda\xc9\x06\x28\x0a\xff\x3f\x6c\x09\xb6\x7f\x4c"
        "\x40\x44\xff\x43"s;
    const Image image = image_from(bytes);
    EXPECT_EQ(std::tuple(image.width, image.height, image.channels), std::tuple(1, 2, 4));
    EXPECT_THAT(std::get<0>(image.values), ElementsAre(1, 2, 3, 4, 50, 60, 70, 255));
    EXPECT_THAT(image_error(bytes.substr(0, 30)), HasSubstr("cut short"));
}

TEST(ReadImage, PfmComesInBothByteOrdersGreyOrInColour) {
    const Image grey = image_from("Pf\n1 2\n-1.0\n\0\0\x80\x3f\0\0\0\x40"s);
    EXPECT_EQ(grey.channels, 1);
    EXPECT_THAT(std::get<1>(grey.values), ElementsAre(2, 1));
    const Image colour = image_from("PF\r\n1 1\r\n4\r\n\x3f\x80\0\0\x40\0\0\0\xbf\0\0\0"s);
    EXPECT_THAT(std::get<1>(colour.values), ElementsAre(4, 8, -2));
}

TEST(ReadImage, APfmPixelMayBeginWithWhiteSpace) {
    EXPECT_THAT(std::get<1>(image_from("Pf 1 1 -1\n\n\0\x80\x3f"s).values), ElementsAre(1 + 10 * 0x1p-23f));
}

TEST(ReadImage, HdrIsMantissaTimesTwoToTheExponent) {
    const Image image = image_from("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x82");
    EXPECT_THAT(std::get<1>(image.values), ElementsAre(2, 1, 0.5));
}

TEST(ReadImage, ANonFinitePixelIsNamed) {
    EXPECT_THAT(image_error("Pf\n2 1\n-1\n\0\0\0\0\0\0\x80\x7f"s), HasSubstr("pixel (1, 0) is not a finite number"));
}

TEST(ReadImage, SizesAreCheckedBeforeDecoding) {
    EXPECT_THAT(image_error(tga_header(20000, 20000)), HasSubstr("20000 x 20000 is above the limit"));
    EXPECT_THAT(image_error("PF\n4000000000 4000000000\n-1\n"), HasSubstr("above the limit"));
    EXPECT_THAT(image_error("PF\n0 5\n-1\n"), HasSubstr("has no pixels"));
}

TEST(ReadImage, ACutFileIsAnError) {
    EXPECT_THAT(image_error("PF\n1 1\n-1\n12345678901"), HasSubstr("cut short"));
    EXPECT_THAT(image_error(tga_header(100, 100) + "abc"), HasSubstr("cut short"));
    EXPECT_THAT(image_error("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 9 +X 99\n\2\2\0\x63"s), HasSubstr("cut short"));
    EXPECT_THAT(image_error("v/1\x01\x02"), HasSubstr("the EXR image is damaged"));
}

TEST(ReadImage, AnythingElseIsRefused) {
    EXPECT_THAT(image_error(""), HasSubstr("image: error: the file is empty"));
    EXPECT_THAT(image_error("<html>Not found</html>"), HasSubstr("the file is not an image"));
    EXPECT_THAT(image_error("PF\nwide\n"), HasSubstr("does not give a width"));
}

TEST(ReadImage, APublishedSkyLoads) {
    GLIMT_NEEDS_SHARED("data/hdri");
    const Image image = read_image(test::shared_path("data/hdri/noon_grass_1k.hdr"));
    EXPECT_EQ(std::tuple(image.width, image.height, image.channels), std::tuple(1024, 512, 3));
}

TEST(ReadImage, NotOneByteMayBeMissing) {
    for (const std::string& whole : {ramp_as("a.png"), ramp_as("a.jpg"), ramp_as("a.hdr"), ramp_as("a.pfm"),
                                     tga_header(9, 5) + std::string(size_t{3} * 9 * 5, 'x')}) {
        EXPECT_EQ(image_error(whole), "");
        for (size_t size = 0; size < whole.size(); ++size) {
            EXPECT_THROW((void)decode_image(whole.substr(0, size), {}), Error) << whole.substr(0, 4) << size;
        }
    }
}

TEST(ReadImage, AChangedPngIsRefused) {
    std::string png = ramp_as("a.png");
    png[png.find("IDAT") + 20] ^= 1;
    EXPECT_THAT(image_error(png), HasSubstr("the image is damaged: IDAT"));
}

TEST(ReadImage, AJpegNeedsSoundTablesAndPixelsEnough) {
    const std::string jpeg = ramp_as("a.jpg");
    const auto with = [&](size_t at, const std::string& bytes) {
        return image_error(std::string(jpeg).replace(at, bytes.size(), bytes));
    };
    const size_t frame = jpeg.find("\xff\xc0"), tables = jpeg.find("\xff\xc4"), scan = jpeg.find("\xff\xda");
    EXPECT_THAT(with(tables + 5, std::string(16, '\xff')), HasSubstr("Huffman table"));
    EXPECT_THAT(with(tables, "\xff\xfe"), "");  // Without any, the standard ones hold, as in Motion JPEG.
    EXPECT_THAT(with(scan + 20, "\xff\xd9"), HasSubstr("premature end"));
    EXPECT_THAT(with(scan, "\xff\xd9"), HasSubstr("missing SOS"));
    EXPECT_THAT(with(frame + 5, "\x10\x01\x10\x01"), HasSubstr("cut short"));  // 4097 x 4097.
}

TEST(ReadImage, AJpegMayHaveAThousandApp2Markers) {
    const std::string marker = "\xff\xe2\0\2"s;
    std::string jpeg = ramp_as("a.jpg");  // Its profile is the first.
    for (int count = 1; count < 1000; ++count) jpeg.insert(2, marker);
    EXPECT_EQ(image_error(jpeg), "");
    EXPECT_THAT(image_error(jpeg.insert(2, marker)), HasSubstr("more APP2 markers than the limit of 1000"));
}

TEST(ReadImage, ThePaddingOfTiffTilesIsLimited) {
    // Grey bytes, 1 x 2048, in 128 tiles of 2^20 x 16. The last two fields point at a list that follows them.
    constexpr uint32_t tiles = 128, list = 8 + 2 + 8 * 12 + 4;
    constexpr std::array<std::array<uint32_t, 3>, 8> fields{{{256, 1, 1},
                                                             {257, 1, 16 * tiles},
                                                             {258, 1, 8},
                                                             {259, 1, 8},
                                                             {322, 1, 1 << 20},
                                                             {323, 1, 16},
                                                             {324, tiles, list},
                                                             {325, tiles, list}}};
    std::string tiff = "II*\0\x08\0\0\0\x08\0"s;
    const auto append = [&](uint32_t word) {
        for (int shift = 0; shift < 32; shift += 8) tiff += static_cast<char>(word >> shift);
    };
    for (const auto& [tag, count, value] : fields) {
        for (const uint32_t word : {tag | 4U << 16, count, value}) append(word);  // Type 4 is LONG.
    }
    append(0);
    for (uint32_t tile = 0; tile < tiles; ++tile) append(8);
    EXPECT_THAT(image_error(tiff), HasSubstr("its tiles reach far beyond its edges"));
}

TEST(ReadImage, FormatsThatStbMisreadsAreRefused) {
    EXPECT_THAT(image_error("P5 1 1 15\n\x0f"), HasSubstr("save it as PNG"));
}

TEST(ReadImage, PfmPixelsAreNeverReadOutOfStep) {
    EXPECT_THAT(std::get<1>(image_from("Pf\n1 1\n-1.0  \n\0\0\x80\x3f\n"s).values), ElementsAre(1));
    EXPECT_THAT(image_error("Pf\n1 1\n-1\n12345678"), HasSubstr("more pixels than its header says"));
}

TEST(ReadImage, AnExrHeaderIsCheckedBeforeItIsOpened) {
    const std::string exr = ramp_as("a.exr"), window = "dataWindow\0box2i\0\x10\0\0\0"s;
    const size_t bottom = exr.find(window) + window.size() + 12;
    EXPECT_THAT(image_error(std::string(exr).replace(bottom, 4, "\xff\xff\xff\x1f")),
                HasSubstr("9 x 536870912 is above the limit"));
    EXPECT_THAT(image_error(std::string(exr).insert(8, "a\0string\0\xff\xff\xff\x7f"s)), HasSubstr("cut short"));
}

}  // namespace glimt
