#include <glimt/base/files.h>
#include <glimt/image/read.h>
#include <glimt/image/write.h>

#include <gmock/gmock.h>
#include <support/files.h>

namespace glimt {
namespace {

Picture picture_of(int samples, bool is_stopped) {
    Picture picture{{2, 1, 3, std::vector<float>(6, 1)}};
    picture.notes["glimt/samples"] = std::to_string(samples);
    if (is_stopped) note_stop(picture);
    return picture;
}

}  // namespace

TEST(Mark, SaysHowFarTheRenderCame) {
    const test::Folder folder;
    for (const char* name : {"a.png", "a.jpg", "a.tif", "a.exr", "a.hdr"}) {
        for (const Mark mark : {Mark{640, false}, Mark{3, true}}) {
            write_picture(folder.path() / name, picture_of(mark.samples, mark.is_stopped));
            EXPECT_EQ(read_mark(folder.path() / name), mark) << name;
            EXPECT_EQ(read_image(folder.path() / name).width, 2);
        }
    }
}

TEST(Mark, IsLostWithAnyChangeToThePixels) {
    const test::Folder folder;
    for (const char* name : {"a.png", "a.jpg", "a.tif", "a.exr", "a.hdr"}) {
        write_picture(folder.path() / name, picture_of(4, false));
        std::string bytes = read_file(folder.path() / name);
        bytes[bytes.size() - 3] ^= 1;
        EXPECT_EQ(read_mark(folder.write(name, bytes)), std::nullopt) << name;
        EXPECT_EQ(peek_mark(folder.path() / name), (Mark{4, false}));
    }
}

TEST(Mark, OtherFilesHaveNone) {
    const test::Folder folder;
    EXPECT_EQ(read_mark(folder.path()), std::nullopt);
    EXPECT_EQ(read_mark(folder.path() / "absent.png"), std::nullopt);
    for (const char* bytes : {"", "glimt (samples ", "glimt (samples )", "PF\n1 1\n-1.000000000000000000000000\n"}) {
        EXPECT_EQ(read_mark(folder.write("a.png", bytes)), std::nullopt);
    }
}

TEST(Mark, AStoppedPfmKeepsItsScale) {
    const test::Folder folder;
    const std::filesystem::path path = folder.path() / "a.pfm";
    write_picture(path, picture_of(120, true));
    EXPECT_EQ(read_mark(path), (Mark{120, true}));
    EXPECT_EQ(std::stod(read_file(path).substr(7)), -1);
    write_picture(path, picture_of(120, false));
    EXPECT_THAT(read_file(path), testing::StartsWith("PF\n2 1\n-1.0\n"));
    write_picture(path, picture_of(120, false), PfmMark::Always);
    EXPECT_EQ(read_mark(path), (Mark{120, false}));
}

TEST(Mark, PassesBesideAPictureHaveIt) {
    const test::Folder folder;
    Picture picture = picture_of(5, true);
    picture.passes[Pass::Albedo] = blank_pass(Pass::Albedo, 2, 1);
    write_picture(folder.path() / "a.jpg", picture);
    EXPECT_EQ(read_mark(folder.path() / "a.albedo.png"), (Mark{5, true}));
}

}  // namespace glimt
