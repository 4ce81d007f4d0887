#include <glimt/base/files.h>

#include <gmock/gmock.h>
#include <support/files.h>
#include <sys/stat.h>

#include <cstdio>

namespace glimt {

namespace fs = std::filesystem;
using test::error_of;
using testing::HasSubstr;

TEST(Files, TheExtensionIsInLowerCase) {
    EXPECT_EQ(extension_of("a.b/Scene.PBRT"), ".pbrt");
    EXPECT_EQ(extension_of("a.b/scene"), "");
}

TEST(Files, BytesComeBackAsWrittenAndNothingElseIsLeft) {
    const test::Folder folder;
    const std::string bytes("a\0\r\n\xff", 5);
    const fs::path path = folder.write("out", "an older and longer file");
    write_file(path, bytes);
    EXPECT_EQ(read_file(path), bytes);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, AFailedReadGivesTheSystemsReason) {
    const test::Folder folder;
    EXPECT_THAT(error_of([&] { return read_file(folder.path() / "none"); }),
                HasSubstr("none: error: cannot read the file: No such file"));
    EXPECT_THAT(error_of([&] { return read_file(folder.path()); }), HasSubstr("Is a directory"));
}

TEST(Files, TextLosesItsByteOrderMarkAndUtf16IsRefused) {
    const test::Folder folder;
    EXPECT_EQ(read_text_file(folder.write("a", "\xef\xbb\xbfply")), "ply");
    EXPECT_THAT(error_of([&] { return read_text_file(folder.write("b", "\xff\xfep")); }),
                HasSubstr("b:1: error: the file is UTF-16"));
}

TEST(Files, AnEmptyFileOrAGitLfsPointerIsNamedAsSuch) {
    const test::Folder folder;
    const fs::path empty = folder.write("a", "");
    const fs::path pointer =
        folder.write("b", "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n");
    for (const auto read : {read_file, read_text_file}) {
        EXPECT_THAT(error_of([&] { return read(empty, IfEmpty::Refuse); }), HasSubstr("error: the file is empty"));
        EXPECT_EQ(read(empty, IfEmpty::Accept), "");
        EXPECT_THAT(error_of([&] { return read(pointer, IfEmpty::Accept); }), HasSubstr("is a Git LFS pointer"));
    }
}

TEST(Files, GzipIsUnpackedAndItsDamageIsNamed) {
    const test::Folder folder;
    // printf abc | gzip -n
    const std::string packed("\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b\x4c\x4a\x06\0\xc2\x41\x24\x35\x03\0\0\0", 23);
    EXPECT_EQ(read_file(folder.write("a.GZ", packed + packed)), "abcabc");
    EXPECT_EQ(read_file(folder.write("a.bin", packed)), packed);
    EXPECT_EQ(read_text_file(folder.write("a.ply", packed)), "abc");
    EXPECT_EQ(read_file(folder.write("unpacked.gz", "abc")), "abc");
    EXPECT_EQ(without_gz("x/a.ply.gz"), "x/a.ply");

    const auto refusal = [&](const std::string& bytes) {
        return error_of([&] { return read_file(folder.write("b.gz", bytes)); });
    };
    EXPECT_THAT(refusal(packed.substr(0, 20)), HasSubstr("b.gz: error: the gzipped file is cut short"));
    EXPECT_THAT(refusal(std::string(packed).replace(16, 1, "?")), HasSubstr("damaged: incorrect data check"));
}

TEST(Files, CheckingAPathTouchesNothing) {
    const test::Folder folder;
    check_writable(folder.path() / "new");
    EXPECT_TRUE(fs::is_empty(folder.path()));
    check_writable(folder.write("old", "kept"));
    EXPECT_EQ(read_file(folder.path() / "old"), "kept");
}

TEST(Files, AMissingFolderOrAFolderItselfCannotBeWritten) {
    const test::Folder folder;
    EXPECT_THAT(error_of([&] { check_writable(folder.path() / "no/x"); }), HasSubstr("cannot write the file: No such"));
    EXPECT_THAT(error_of([&] { write_file(folder.path(), "x"); }), HasSubstr("it is a folder"));
}

TEST(Files, WritingGoesThroughALink) {
    const test::Folder folder;
    const fs::path target = folder.write("target", "old");
    fs::create_symlink(target, folder.path() / "link");
    write_file(folder.path() / "link", "new");
    EXPECT_TRUE(fs::is_symlink(folder.path() / "link"));
    EXPECT_EQ(read_file(target), "new");
}

TEST(Files, ALinkToNothingYetIsKeptAndALoopOfLinksIsRefused) {
    const test::Folder folder;
    fs::create_symlink("target", folder.path() / "link");
    write_file(folder.path() / "link", "new");
    EXPECT_EQ(read_file(folder.path() / "target"), "new");
    fs::create_symlink("loop", folder.path() / "loop");
    EXPECT_THAT(error_of([&] { write_file(folder.path() / "loop", "x"); }), HasSubstr("symbolic links"));
}

TEST(Files, APrivateFileStaysPrivate) {
    const test::Folder folder;
    const fs::path path = folder.write("a", "old");
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
    write_file(path, "new");
    EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(Files, APipeIsNeitherWaitedForNorReplaced) {
    const test::Folder folder;
    const fs::path fifo = folder.path() / "fifo";
    ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
    EXPECT_THAT(error_of([&] { return read_file(fifo); }), HasSubstr("it is a pipe or a device"));
    EXPECT_THAT(error_of([&] { write_file(fifo, "x"); }), HasSubstr("it is a folder or a device"));
}

TEST(Files, AFileBehindAnOpenDescriptorIsNotReplaced) {
    const test::Folder folder;
    const fs::path path = folder.write("log", "kept");
    std::FILE* const held = std::fopen(path.c_str(), "a");
    ASSERT_NE(held, nullptr);
    EXPECT_THROW(write_file("/dev/fd/" + std::to_string(fileno(held)), "x"), Error);
    EXPECT_EQ(std::fclose(held), 0);
    EXPECT_EQ(read_file(path), "kept");
}

TEST(Files, ANameWithANulIsNotTakenForItsStart) {
    const test::Folder folder;
    const fs::path path = folder.write("a", "kept").string() + '\0' + ".png";
    EXPECT_THROW((void)read_file(path), Error);
    EXPECT_THROW(write_file(path, "x"), Error);
}

}  // namespace glimt
