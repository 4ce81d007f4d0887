#include <glimt/image/srgb.h>

#include <gtest/gtest.h>

namespace glimt {

TEST(Srgb, AgreesWithTheStandardsFormula) {
    EXPECT_EQ(srgb_decode(0), 0);
    EXPECT_DOUBLE_EQ(srgb_decode(0.04), 0.04 / 12.92);
    EXPECT_NEAR(srgb_decode(0.5), std::pow(0.555 / 1.055, 2.4), 1e-14);
    EXPECT_NEAR(srgb_encode(0.18), 1.055 * std::pow(0.18, 1 / 2.4) - 0.055, 1e-14);
    EXPECT_NEAR(srgb_encode(1), 1, 1e-14);
}

TEST(Srgb, EncodingUndoesDecoding) {
    for (int code = 0; code < 256; ++code) EXPECT_NEAR(srgb_encode(srgb_decode(code / 255.0)) * 255, code, 1e-9);
}

}  // namespace glimt
