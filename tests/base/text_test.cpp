#include <glimt/base/json.h>
#include <glimt/base/text.h>

#include <gtest/gtest.h>

#include <vector>

namespace glimt {

TEST(Text, PrintableEscapesControlsAndKeepsUtf8) { EXPECT_EQ(printable("é\t\x7f"), "é\\x09\\x7f"); }

TEST(Text, ANameIsUtf8OrElseLatin1) {
    for (const char* name : {"", "wood", "Bär", "屋根"}) EXPECT_EQ(to_utf8(name), name);
    EXPECT_EQ(to_utf8("B\xe4r"), "Bär");
    EXPECT_EQ(to_utf8("caf\xe9"), "café");  // In UTF-8 it would be the start of a character.
}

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

TEST(Text, OnlyAWordThatIsAlikeIsSuggested) {
    const std::vector<std::string> words{"position", "up", "t", "red", "--spp"};
    EXPECT_EQ(nearest_word("postion", words), "position");
    EXPECT_EQ(nearest_word("rde", words), "red");
    EXPECT_EQ(nearest_word("pos", words), "position");
    EXPECT_EQ(nearest_word("eye_position", words), "position");
    for (const char* unlike : {"zzzzqqq", "x", "", "on", "--sun"}) EXPECT_EQ(nearest_word(unlike, words), std::nullopt);
    EXPECT_EQ(suggest("zzzzqqq", words), "known here: position, up, t, red, --spp");
}

TEST(Text, PrintableEscapesEightBitControlsAndWhatIsNotUtf8) {
    EXPECT_EQ(printable("\u00a0€\U0010ffff"), "\u00a0€\U0010ffff");
    EXPECT_EQ(printable("\xc2\x9b|\x9b|\xe4r|\xe2\x82"), R"(\xc2\x9b|\x9b|\xe4r|\xe2\x82)");
    EXPECT_EQ(printable("\xc0\xaf|\xed\xa0\x80|\xf4\x90\x80\x80"), R"(\xc0\xaf|\xed\xa0\x80|\xf4\x90\x80\x80)");
}

TEST(Text, JsonHoldsNoControlAndIsAlwaysUtf8) {
    EXPECT_EQ(to_text("é\x1b\xff"), "\"é\\u001b\ufffd\"");
    EXPECT_EQ(to_text("\xc2\x9b\x7f"), R"("\u009b\u007f")");
}

TEST(Text, QuoteCutsBetweenCharacters) {
    EXPECT_EQ(quote(std::string(199, 'x') + "€"), '"' + std::string(199, 'x') + "...\"");
}

TEST(Text, TheNearestWordIsSoonFoundAmongVastOnes) {
    const std::vector<std::string> words{std::string(1 << 20, 'a'), std::string(1 << 20, 'b')};
    EXPECT_EQ(nearest_word(std::string(1 << 20, 'B'), words), words[1]);
}

TEST(Text, ALongListSaysHowManyAreLeftOut) {
    const std::vector<std::string> items{"a", "b", "c"};
    EXPECT_EQ(short_list(items, ", ", 3), "a, b, c");
    EXPECT_EQ(short_list(items, "; ", 2), "a; and 2 more");
}

}  // namespace glimt
