#include <glimt/sampling/sobol.h>

#include "support/chi_square.h"
#include "support/lanes.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace glimt::test {
namespace {

size_t cell_of(Vector2<float> u, int x_bits, int y_bits) {
    return (static_cast<size_t>(std::ldexp(u.y, y_bits)) << x_bits) + static_cast<size_t>(std::ldexp(u.x, x_bits));
}

TEST(Sobol, EveryElementaryIntervalOfAnAlignedRunHoldsOnePoint) {
    for (uint32_t stream = 0; stream < 4; ++stream) {
        for (int bits = 0; bits <= 10; ++bits) {
            const uint32_t count = 1U << bits, first = 1000 * stream * count;
            for (int x_bits = 0; x_bits <= bits; ++x_bits) {
                std::vector<int> points(count), numbers(count);
                for (uint32_t i = first; i < first + count; ++i) {
                    const Sampler<float> sampler = make_sampler<float>(stream, i);
                    ++points.at(cell_of(uniform2(sampler, 3), x_bits, bits - x_bits));
                    ++numbers.at(cell_of({uniform(sampler, 4), 0}, bits, 0));
                }
                ASSERT_EQ(std::ranges::max(points), 1) << x_bits << " of " << bits << " bits";
                ASSERT_EQ(std::ranges::max(numbers), 1) << bits << " bits";
            }
        }
    }
}

TEST(Sobol, SecondDimensionFollowsItsDirectionNumbers) {
    uint32_t direction = 1U << 31;
    for (int bit = 0; bit < 32; ++bit, direction ^= direction >> 1) {
        EXPECT_EQ(reverse_bits(second_sobol_reversed(1U << bit)), direction);
    }
}

/// The p-value for `point_of(0)`, `point_of(1)` and so on being uniform in the square.
double uniformity(const std::function<Vector2<float>(uint32_t)>& point_of) {
    constexpr uint32_t count = 1 << 14;
    std::vector<double> observed(256);
    for (uint32_t i = 0; i < count; ++i) ++observed.at(cell_of(point_of(i), 4, 4));
    return p_value(observed, std::vector(256, count / 256.0));
}

TEST(Sobol, EachSampleIsUniformOverStreams) {
    for (const uint32_t index : {0U, 1U, 77U}) {
        EXPECT_GT(uniformity([&](uint32_t i) { return uniform2(make_sampler<float>(i, index), 0); }), significance);
    }
}

TEST(Sobol, DecisionsBranchesAndStreamsAreIndependent) {
    using Other = float (*)(Sampler<float>);
    const std::array<Other, 5> others{
        [](Sampler<float> s) { return uniform(s, 1); }, [](Sampler<float> s) { return uniform2(s, 2).y; },
        [](Sampler<float> s) { return uniform(branch(s, 0), 0); },
        [](Sampler<float> s) { return uniform(branch(s, 1), 0); },
        [](Sampler<float> s) { return uniform<float>({s.stream + 1, s.reversed_index}, 0); }};
    for (const Other other : others) {
        for (const uint32_t samples : {1U, 16U}) {
            const auto pair = [&](uint32_t i) {
                const Sampler<float> sampler = make_sampler<float>(2 * (i / samples), i % samples);
                return Vector2<float>{uniform(sampler, 0), other(sampler)};
            };
            EXPECT_GT(uniformity(pair), significance) << samples << " samples";
        }
    }
}

TEST(Sobol, DecisionsOfOneStreamFillTheirSquare) {
    for (uint32_t stream = 0; stream < 8; ++stream) {
        const auto pair = [&](uint32_t i) {
            const Sampler<float> sampler = make_sampler<float>(stream, i);
            return Vector2<float>{uniform(sampler, 0), uniform(sampler, 1)};
        };
        EXPECT_GT(uniformity(pair), significance) << "stream " << stream;
    }
}

TEST(Sobol, FractionsStayBelowOne) { EXPECT_LT(to_fraction(UINT32_MAX), 1); }

TEST(Sobol, EachLaneEqualsTheFloatResult) {
    Uniforms uniforms;
    for (uint32_t decision = 0; decision < 100; ++decision) {
        const auto stream = for_lanes([&] { return uniforms.word(); }),
                   index = for_lanes([&] { return uniforms.word(); });
        const Sampler<Float> lanes =
            branch(make_sampler<Float>(std::bit_cast<Uint>(stream), std::bit_cast<Uint>(index)), 2);
        for (int i = 0; i < lane_count; ++i) {
            const Sampler<float> one = branch(make_sampler<float>(stream[i], index[i]), 2);
            ASSERT_TRUE(in_lane(uniform2(lanes, decision), i) == uniform2(one, decision));
            ASSERT_EQ(lane(uniform_bits(lanes, decision), i), uniform_bits(one, decision));
        }
    }
}

}  // namespace
}  // namespace glimt::test
