#include <glimt/base/error.h>

#include <gtest/gtest.h>

namespace glimt {

TEST(Error, NamesFileLineColumnCauseAndFix) {
    const Error error({"a.pbrt", 412, 15}, "unknown material", "define it");
    EXPECT_STREQ(error.what(), "a.pbrt:412:15: error: unknown material\n  fix: define it");
    EXPECT_EQ(error.message().location.line, 412);
}

TEST(Error, LeavesOutWhatIsNotKnown) {
    EXPECT_STREQ(Error({"a.obj", 3}, "bad").what(), "a.obj:3: error: bad");
    EXPECT_STREQ(Error({"a.png", 0, 7}, "bad").what(), "a.png: error: bad");
    EXPECT_STREQ(Error(Location{}, "bad").what(), "glimt: error: bad");
}

TEST(Error, AWarningHasTheSameForm) {
    EXPECT_EQ(to_string(Error({"a.ply", 2}, "odd").message(), "warning"), "a.ply:2: warning: odd");
}

TEST(Error, TextFromAFileCannotDriveATerminal) {
    EXPECT_STREQ(Error({"a\nb"}, "\x1b[2J", "\a").what(), "a\\x0ab: error: \\x1b[2J\n  fix: \\x07");
}

}  // namespace glimt
