#include <glimt/base/files.h>
#include <glimt/image/read.h>
#include <glimt/image/write.h>

#include <gmock/gmock.h>
#include <support/files.h>

#include <cmath>
#include <cstdlib>

namespace glimt {
namespace {

/// The values of a column of pixels after a trip through a file.
template <class T>
std::vector<T> written_as(const char* name, const std::vector<float>& values) {
    const test::Folder folder;
    const int height = static_cast<int>(values.size() / 3);
    write_picture(folder.path() / name, {{1, height, 3, values}});
    const Image image = read_image(folder.path() / name);
    EXPECT_EQ(std::tuple(image.width, image.height, image.channels), std::tuple(1, height, 3));
    return std::get<std::vector<T>>(image.values);
}

}  // namespace

TEST(WriteImage, ExrAndPfmKeepEveryBit) {
    const std::vector<float> values{0.1f, 1e-30f, 3e30f, -2, 0, 1.0000001f};
    EXPECT_EQ(written_as<float>("a.exr", values), values);
    EXPECT_EQ(written_as<float>("a.PFM", values), values);
}

TEST(WriteImage, PngRoundsTheSrgbCurveToTheNearestCode) {
    std::vector<float> values;
    std::vector<uint8_t> codes;
    for (int i = 0; i < 3000; ++i) {
        const double v = values.emplace_back(static_cast<float>(i * i / 9e6));
        codes.push_back(std::lround(255 * (v <= 0.0031308 ? 12.92 * v : 1.055 * std::pow(v, 1 / 2.4) - 0.055)));
    }
    EXPECT_EQ(written_as<uint8_t>("a.png", values), codes);
}

TEST(WriteImage, PngClipsWhatItCannotShow) {
    EXPECT_THAT(written_as<uint8_t>("a.png", {-1, 50, NAN}), testing::ElementsAre(0, 255, 0));
}

TEST(WriteImage, JpegAndHdrAreCloseToTheTruth) {
    for (const int code : written_as<uint8_t>("a.jpg", {0.5f, 0.5f, 0.5f})) EXPECT_NEAR(code, 188, 1);
    EXPECT_THAT(written_as<float>("a.hdr", {100, 25, -1}), testing::ElementsAre(100, 25, 0));
}

TEST(WriteImage, ABadPathIsFoundBeforeRendering) {
    const test::Folder folder;
    const auto complaint = [&](const char* name) {
        return test::error_of([&] { check_image_path(folder.path() / name); });
    };
    EXPECT_EQ(complaint("a.PNG"), "");
    EXPECT_THAT(complaint("a.gif"), testing::HasSubstr("cannot write images of type \".gif\"\n  fix: end the name"));
    EXPECT_THAT(complaint("a"), testing::HasSubstr("the name has no extension"));
    EXPECT_THAT(complaint("no/a.png"), testing::HasSubstr("cannot write the file"));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(WriteImage, AFailureLeavesTheOldFile) {
    const test::Folder folder;
    const std::filesystem::path path = folder.write("a.png", "old");
    EXPECT_THROW(write_picture(path, {}), Error);
    EXPECT_EQ(read_file(path), "old");
}

TEST(WriteImage, AForkedChildCanWriteAnExrToo) {
    const Picture picture{{1, 1, 3, std::vector<float>(3)}};
    const test::Folder folder;
    write_picture(folder.path() / "a.exr", picture);
    const auto in_child = [&] {
        alarm(60);
        write_picture(folder.path() / "b.exr", picture);
        std::_Exit(read_file(folder.path() / "b.exr") == read_file(folder.path() / "a.exr") ? 0 : 1);
    };
    EXPECT_EXIT(in_child(), testing::ExitedWithCode(0), "");
}

TEST(WriteImage, WhatAFormatCannotHoldDoesNotBreakTheFile) {
    EXPECT_THAT(written_as<float>("a.hdr", {NAN, 2, 1}), testing::ElementsAre(0, 2, 1));
    const Picture wide{{65501, 1, 3, std::vector<float>(size_t{3} * 65501)}};
    EXPECT_THAT(test::error_of([&] { return encode_picture("a.jpg", wide); }), testing::HasSubstr("limit of 65500"));
}

}  // namespace glimt
