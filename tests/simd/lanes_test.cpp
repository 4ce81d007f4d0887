#include "support/lanes.h"

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

constexpr std::array awkward_floats{0.0f,
                                    -0.0f,
                                    1.0f,
                                    -2.5f,
                                    0.3f,
                                    1e-40f,
                                    3e38f,
                                    infinity<float>,
                                    -infinity<float>,
                                    std::numeric_limits<float>::quiet_NaN()};
constexpr std::array awkward_words{0U, 1U, 7U, 0x7fffffffU, 0x80000000U, 0xdeadbeefU, 0xffffffffU};

/// Which NaN an operation gives is left open.
uint32_t pattern_of(float x) { return std::isnan(x) ? none : std::bit_cast<uint32_t>(x); }
uint32_t pattern_of(uint32_t x) { return x; }

/// Tries `operations(a, b)`, which gives an array of results, on every pair of values in every lane.
template <class Lanes, class T, size_t N>
void expect_lanes_equal_scalars(const std::array<T, N>& values, auto operations) {
    for (size_t pair = 0; pair < N * N; ++pair) {
        Lanes a{}, b{};
        for (int i = 0; i < lane_count; ++i) {
            set_lane(a, i, values[(pair + i) % N]);
            set_lane(b, i, values[(pair + i) / N % N]);
        }
        const auto results = operations(a, b);
        for (int i = 0; i < lane_count; ++i) {
            const auto expected = operations(lane(a, i), lane(b, i));
            for (size_t k = 0; k < expected.size(); ++k) {
                ASSERT_EQ(pattern_of(lane(results[k], i)), pattern_of(expected[k]))
                    << "operation " << k << " of " << lane(a, i) << " and " << lane(b, i);
            }
        }
    }
}

TEST(Lanes, FloatsActAsScalarsDo) {
    expect_lanes_equal_scalars<Float>(awkward_floats, []<class F>(F a, F b) {
        const auto flag = [](Mask<F> mask) { return select(mask, F(1), F(-0.0f)); };
        return std::array<F, 21>{a + b,
                                 a - b,
                                 a * b,
                                 a / b,
                                 -a,
                                 min(a, b),
                                 max(a, b),
                                 sqrt(a),
                                 floor(a),
                                 abs(a),
                                 copysign(a, b),
                                 flag(a < b),
                                 flag(a <= b),
                                 flag(a > b),
                                 flag(a >= b),
                                 flag(a == b),
                                 flag(a != b),
                                 flag(!(a < b)),
                                 flag(a < 1.0f && b < 1.0f),
                                 flag(a < 1.0f || b < 1.0f),
                                 flag((a < 1.0f) != (b < 1.0f))};
    });
}

TEST(Lanes, UintsActAsScalarsDo) {
    expect_lanes_equal_scalars<Uint>(awkward_words, []<class U>(U a, U b) {
        const auto flag = [](auto mask) { return select(mask, U(none), U(0U)); };
        return std::array<U, 14>{
            a + b,  a - b,  a * b,       a & b,        a | b,        a ^ b,        ~a,
            a << 5, a >> 5, flag(a < b), flag(a >= b), flag(a == b), flag(a != b), to_uint(to_float(a >> 1) * 0.7f)};
    });
}

TEST(Lanes, AMaskNamesItsLanes) {
    const Bool odd = (lane_numbers() & 1U) == 1U;
    EXPECT_EQ(bits(odd), 0xaaaaU & ((1U << lane_count) - 1));
    EXPECT_TRUE(any(odd) && !all(odd) && all(odd || !odd) && !any(odd && !odd));
    std::vector<int> visited;
    for_each_lane(odd && lane_numbers() < 4U, [&](int i) { visited.push_back(i); });
    EXPECT_EQ(visited, (std::vector{1, 3}));
}

}  // namespace
}  // namespace glimt::test
