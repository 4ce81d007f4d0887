// Files are read back without glimt's readers: by stb_image, by OpenEXR, or by the TIFF 6.0 specification.

#include <glimt/base/files.h>
#include <glimt/image/write.h>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <gmock/gmock.h>
#include <stb_image.h>
#include <support/files.h>
#include <zlib.h>

#include <cmath>
#include <cstring>
#include <numeric>

namespace glimt {
namespace {

constexpr int ramp_width = 5, ramp_height = 700;

/// Premultiplied RGBA, with an alpha of a quarter.
Picture ramp_picture(int bits) {
    std::vector<float> values(size_t{4} * ramp_width * ramp_height, 0.25f);
    for (size_t i = 0; i < values.size(); ++i) {
        if (i % 4 != 3) values[i] *= static_cast<float>(i * i) / 1.9e8f;
    }
    return {.color = {ramp_width, ramp_height, 4, values},
            .finish = {.keeps_alpha = true, .bits = bits},
            .notes = {{"glimt/samples", "2147483647"}}};
}

std::vector<int> ramp_codes(int bits) {
    const Picture picture = ramp_picture(bits);
    std::vector<int> codes;
    for (const float value : floats_of(picture.color)) {
        const double v = std::min(4.0 * value, 1.0);
        const double encoded = v <= 0.0031308 ? 12.92 * v : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
        codes.push_back(static_cast<int>(std::lround(((1 << bits) - 1) * (codes.size() % 4 == 3 ? 0.25 : encoded))));
    }
    return codes;
}

uint32_t little_endian_at(const std::string& bytes, size_t offset, size_t size) {
    uint32_t number = 0;
    std::memcpy(&number, &bytes.at(offset), size);
    return number;
}

/// The values of a tag of bytes, text, shorts or longs. None if the file lacks it.
std::vector<uint32_t> tiff_tag(const std::string& file, uint32_t tag) {
    const size_t directory = little_endian_at(file, 4, 4);
    std::vector<uint32_t> values;
    for (size_t i = 0; i < little_endian_at(file, directory, 2); ++i) {
        const size_t entry = directory + 2 + 12 * i;
        if (little_endian_at(file, entry, 2) != tag) continue;
        const size_t size = std::array{0, 1, 1, 2, 4, 0, 0, 1}.at(little_endian_at(file, entry + 2, 2));
        const size_t count = little_endian_at(file, entry + 4, 4);
        const size_t start = size * count <= 4 ? entry + 8 : little_endian_at(file, entry + 8, 4);
        for (size_t k = 0; k < count; ++k) values.push_back(little_endian_at(file, start + k * size, size));
    }
    return values;
}

/// Of RGBA strips with Deflate and horizontal differencing.
std::vector<int> tiff_codes(const std::string& file, int bits) {
    const std::vector offsets = tiff_tag(file, 273), sizes = tiff_tag(file, 279);
    std::vector<int> codes;
    for (size_t strip = 0; strip < offsets.size(); ++strip) {
        std::string rows(1 << 16, '\0');
        uLongf size = rows.size();
        EXPECT_EQ(uncompress(reinterpret_cast<Bytef*>(rows.data()), &size,
                             reinterpret_cast<const Bytef*>(&file.at(offsets[strip])), sizes[strip]),
                  Z_OK);
        for (size_t at = 0; at < size; at += bits / 8) {
            const int left = codes.size() / 4 % ramp_width == 0 ? 0 : codes[codes.size() - 4];
            codes.push_back((left + static_cast<int>(little_endian_at(rows, at, bits / 8))) % (1 << bits));
        }
    }
    return codes;
}

std::pair<Imf::PixelType, std::vector<float>> exr_channel(const std::filesystem::path& path, const char* name) {
    Imf::InputFile file(path.c_str());
    const Imath::Box2i window = file.header().dataWindow();
    std::vector<float> values(static_cast<size_t>(window.size().x + 1) * (window.size().y + 1));
    Imf::FrameBuffer buffer;
    buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, values.data(), window));
    file.setFrameBuffer(buffer);
    file.readPixels(window.min.y, window.max.y);
    return {file.header().channels()[name].type, values};
}

}  // namespace

TEST(BitDepth, APngOf16BitsHasTheNearestCodes) {
    const test::Folder folder;
    const std::filesystem::path path = folder.path() / "a.png";
    write_picture(path, ramp_picture(16));
    int width = 0, height = 0, channels = 0;
    const std::unique_ptr<uint16_t, decltype(&stbi_image_free)> codes(
        stbi_load_16(path.c_str(), &width, &height, &channels, 0), stbi_image_free);
    ASSERT_EQ(std::tuple(width, height, channels), std::tuple(ramp_width, ramp_height, 4));
    EXPECT_EQ(std::vector<int>(codes.get(), codes.get() + ptrdiff_t{4} * width * height), ramp_codes(16));
    EXPECT_THAT(read_file(path), testing::HasSubstr("sRGB"));
    EXPECT_EQ(read_mark(path), Mark{2147483647});
}

TEST(BitDepth, ATiffHasTheNearestCodesStraightAlphaAndAProfile) {
    const test::Folder folder;
    const std::filesystem::path path = folder.path() / "a.tiff";
    for (const int bits : {8, 16}) {
        write_picture(path, ramp_picture(bits));
        const std::string file = read_file(path);
        const auto text_of = [&](uint32_t tag) {
            const std::vector values = tiff_tag(file, tag);
            return std::string(values.begin(), values.end());
        };
        EXPECT_EQ(tiff_tag(file, 258), std::vector<uint32_t>(4, bits));
        EXPECT_THAT(tiff_tag(file, 338), testing::ElementsAre(2));
        EXPECT_EQ(tiff_codes(file, bits), ramp_codes(bits));
        EXPECT_THAT(text_of(305), testing::StartsWith("glimt (samples 2147483647, finished"));
        EXPECT_EQ(text_of(34675).substr(36, 4), "acsp");
        EXPECT_EQ(read_mark(path), Mark{2147483647});
    }
}

TEST(BitDepth, AJpegKeeps8BitsAndPassesFollowTheirPicture) {
    const test::Folder folder;
    Picture picture = ramp_picture(16);
    EXPECT_EQ(encode_picture("a.jpg", picture), encode_picture("a.jpg", ramp_picture(8)));
    picture.passes[Pass::Albedo] = blank_pass(Pass::Albedo, ramp_width, ramp_height);
    write_picture(folder.path() / "a.tif", picture);
    EXPECT_EQ(tiff_tag(read_file(folder.path() / "a.albedo.tif"), 258), std::vector<uint32_t>(3, 16));
}

TEST(BitDepth, AnExrHasHalfFloatsForLightButNotForData) {
    const test::Folder folder;
    const std::filesystem::path path = folder.path() / "a.exr";
    // Each row has its number, and half floats hold whole numbers up to 2048.
    std::vector<float> rows(ramp_height), depths(ramp_height), color;
    std::iota(rows.begin(), rows.end(), 0.0f);
    std::iota(depths.begin(), depths.end(), 1e5f);
    for (const float row : rows) color.insert(color.end(), {row, 1e9f, 1 + 0x1.8p-11f});
    Picture picture{.color = {1, ramp_height, 3, color}, .finish = {.bits = 16}};
    picture.passes[Pass::Depth] = {1, ramp_height, 1, depths};
    note_crop(picture, {3, 9, 10, 1000});
    write_picture(path, picture);

    EXPECT_EQ(exr_channel(path, "R"), std::pair(Imf::HALF, rows));
    EXPECT_THAT(exr_channel(path, "G").second, testing::Each(65504));
    EXPECT_THAT(exr_channel(path, "B").second, testing::Each(1 + 0x1p-10f));
    for (const char* name : {"Z", "depth.Z"}) EXPECT_EQ(exr_channel(path, name), std::pair(Imf::FLOAT, depths));
}

}  // namespace glimt
