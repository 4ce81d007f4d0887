#include <glimt/simd/exponential.h>

#include <gtest/gtest.h>

#include <cmath>

namespace glimt::test {
namespace {

TEST(Exponential, IsWithinAFewUnitsInTheLastPlace) {
    for (int i = -8600; i < 8800; ++i) {
        const float x = static_cast<float>(i) * 0.01f, y = std::exp(x);
        EXPECT_NEAR(exp32(x) / std::exp(double{x}), 1, 3e-7);
        EXPECT_NEAR(log32(y), std::log(double{y}), 3e-7 * abs(x));
    }
    EXPECT_EQ(exp32(-infinity<float>), 0);
    EXPECT_EQ(exp32(0.0f), 1);
    EXPECT_EQ(log32(1.0f), 0);
}

}  // namespace
}  // namespace glimt::test
