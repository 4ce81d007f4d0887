#include <glimt/math/pcg32.h>

#include "math/helpers.h"

namespace glimt::test {
namespace {

static_assert(Pcg32{}.state == 0x853c49e6748fea9b && Pcg32{}.increment == 0xda3e39cb94b95bdb);

TEST(Pcg, GivesTheReferenceSequence) {
    Pcg32 random = seeded_pcg32(42, 54);
    for (const uint32_t expected : {0xa15c02b7u, 0x7b47f409u, 0xba1d3330u}) EXPECT_EQ(next_bits(random), expected);
}

TEST(Pcg, JumpingEqualsStepping) {
    const Pcg32 start = seeded_pcg32(1, 2);
    Pcg32 stepped = start, jumped = start;
    for (int i = 0; i < 12345; ++i) next_bits(stepped);
    jump(jumped, 12345);
    EXPECT_EQ(jumped.state, stepped.state);
    jump(jumped, -12345);
    EXPECT_EQ(jumped.state, start.state);
}

TEST(Pcg, BoundedIntegersAreUnbiased) {
    // A plain remainder would put half of the draws in the first third.
    constexpr uint32_t third = 1u << 30;
    Pcg32 random;
    std::array<int, 3> counts{};
    for (int i = 0; i < 30000; ++i) ++counts.at(next_below(random, 3 * third) / third);
    EXPECT_TRUE(is_close(counts, {10000, 10000, 10000}, 330));  // Four deviations.
    EXPECT_EQ(next_below(random, 0), 0u);
}

TEST(Pcg, UniformsAreTheLeadingBits) {
    Pcg32 for_float = seeded_pcg32(42, 54), for_double = for_float;
    EXPECT_EQ(next_uniform<float>(for_float), 0x0.a15c02p0f);
    EXPECT_EQ(next_uniform<double>(for_double), 0x0.a15c02b77b47f0p0);
}

TEST(Pcg, UniformsStayBelowOne) {
    // Undoing the xorshift gives a state whose output is all ones; this increment then keeps it there.
    constexpr uint64_t ones = uint64_t{0xffffffff} << 27, state = ones ^ (ones >> 18);
    Pcg32 stuck{.state = state, .increment = state - state * Pcg32::multiplier};
    ASSERT_EQ(next_bits(stuck), 0xffffffff);
    EXPECT_LT(next_uniform<float>(stuck), 1);
    EXPECT_LT(next_uniform<double>(stuck), 1);
}

}  // namespace
}  // namespace glimt::test
