#include <glimt/image/srgb.h>

#include <gtest/gtest.h>

namespace glimt {

TEST(Srgb, AgreesWithTheStandardsFormula) {
    EXPECT_EQ(srgb_decode(0), 0);
    EXPECT_DOUBLE_EQ(srgb_decode(0.04), 0.04 / 12.92);
    EXPECT_NEAR(srgb_decode(0.5), std::pow(0.555 / 1.055, 2.4), 1e-14);
    EXPECT_NEAR(srgb_decode(1), 1, 1e-14);
}

}  // namespace glimt
