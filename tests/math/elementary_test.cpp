#include <glimt/math/elementary.h>

#include "math/helpers.h"

namespace glimt::test {
namespace {

GLIMT_TEST_BOTH_PRECISIONS(Elementary);

TYPED_TEST(Elementary, SineAndCosineMatchLibm) {
    using F = TypeParam;
    Dice<F> dice;
    for (int i = 0; i < 5000; ++i) {
        const F turns = dice.between(-3, 3);
        const long double angle = 2 * std::numbers::pi_v<long double> * turns;
        const auto [sine, cosine] = sin_cos_turns(turns);
        ASSERT_TRUE(is_close({sine, cosine}, {double(std::sin(angle)), double(std::cos(angle))}, 4 * roundoff<F>));
        ASSERT_TRUE(is_close(sin_cos(turns).sin, std::sin(double{turns}), 8 * roundoff<F>));
    }
}

TYPED_TEST(Elementary, QuarterTurnsAreExact) {
    using F = TypeParam;
    constexpr std::array sines{0, 1, 0, -1};
    for (int quarter = -8; quarter <= 8; ++quarter) {
        const auto [sine, cosine] = sin_cos_degrees(F(90) * F(quarter));
        EXPECT_TRUE(is_close(std::array{sine, cosine}, std::array{sines[(quarter + 8) % 4], sines[(quarter + 9) % 4]}));
    }
}

TYPED_TEST(Elementary, ArcTangentMatchesLibm) {
    using F = TypeParam;
    Dice<F> dice;
    for (int i = 0; i < 5000; ++i) {
        const F y = std::ldexp(dice.between(-1, 1), -(i % 3) * 10), x = dice.between(-1, 1);
        const double expected = std::atan2(double{y}, double{x});
        ASSERT_TRUE(is_close(arctan2(y, x), expected, 6 * roundoff<F> * abs(expected)));
    }
    EXPECT_TRUE(is_close({arctan2(F(0), 0), arctan2(F(0), -1), arctan2(F(-1), 0)}, {0, pi<F>, -pi<F> / 2}));
}

TYPED_TEST(Elementary, SmoothstepIsTheHermiteCubicBetweenItsEdges) {
    using F = TypeParam;
    EXPECT_EQ(smoothstep(2, 6, F(3)), F(5) / 32);
    EXPECT_EQ(smoothstep(6, 2, F(3)), F(27) / 32);
    EXPECT_EQ(smoothstep(2, 6, F(1)), 0);
    EXPECT_EQ(smoothstep(2, 6, F(7)), 1);
    EXPECT_EQ(smoothstep(2, 2, F(2)), 0);
    EXPECT_EQ(smoothstep(2, 2, F(3)), 1);
    EXPECT_EQ(smoothstep(2, 6, std::numeric_limits<F>::quiet_NaN()), 0);
}

TEST(Exponentials, MatchLibm) {
    Dice<double> dice;
    for (int i = 0; i < 5000; ++i) {
        const double x = dice.between(-700, 700) / (i % 2 == 0 ? 1 : 700), y = std::exp(x), base = dice.between(0, 4);
        ASSERT_TRUE(is_close(exponential(x) / y, 1, (4 + 2 * abs(x)) * roundoff<double>));
        ASSERT_TRUE(is_close(logarithm(y), std::log(y), 6 * roundoff<double> * abs(x)));
        ASSERT_TRUE(is_close(power(base, 2.4) / std::pow(base, 2.4), 1, 1e-14));
    }
    EXPECT_TRUE(
        is_close({exponential(0), exponential(-1e9), logarithm(1), power(0, 2), power(-1, 2)}, {1, 0, 0, 0, 0}));
    EXPECT_EQ(exponential(1e9), infinity<double>);
}

}  // namespace
}  // namespace glimt::test
