#include <glimt/base/text.h>

#include <gtest/gtest.h>

#include <vector>

namespace glimt {

TEST(Text, PrintableEscapesControlsAndKeepsUtf8) { EXPECT_EQ(printable("é\t\x7f"), "é\\x09\\x7f"); }

TEST(Text, QuoteCutsLongText) {
    EXPECT_EQ(quote("wood"), "\"wood\"");
    EXPECT_EQ(quote(std::string(200, 'x')), '"' + std::string(200, 'x') + '"');
    EXPECT_EQ(quote(std::string(201, 'x')), '"' + std::string(200, 'x') + "...\"");
}

TEST(Text, LowerCaseChangesOnlyAsciiLetters) { EXPECT_EQ(lower_case("@AZ[É"), "@az[É"); }

TEST(Text, TheNearestWordTakesTheFewestEdits) {
    const std::vector<std::string> words{"color", "camera", "cameras", "rotate"};
    EXPECT_EQ(nearest_word("colour", words), "color");
    EXPECT_EQ(nearest_word("ROTAT", words), "rotate");
    EXPECT_EQ(nearest_word("camerax", words), "camera");  // As near as "cameras", but first.
    EXPECT_EQ(nearest_word("color", {}), std::nullopt);
}

}  // namespace glimt
