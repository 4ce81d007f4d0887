#include <glimt/sampling/quadtree.h>
#include <glimt/sampling/warp.h>

#include "support/chi_square.h"

#include <gtest/gtest.h>

#include <numeric>

namespace glimt::test {
namespace {

TEST(Choose, StretchesEachOutcomeOverTheUnitInterval) {
    EXPECT_TRUE(choose(0.125f, 0.25f).yes);
    EXPECT_EQ(choose(0.125f, 0.25f).rest, 0.5f);
    EXPECT_FALSE(choose(0.625f, 0.25f).yes);
    EXPECT_EQ(choose(0.625f, 0.25f).rest, 0.5f);
    EXPECT_FALSE(choose(0.0f, 0.0f).yes);
    EXPECT_TRUE(choose(below_one, 1.0f).yes);
}

/// Of an 8 by 8 grid, whose last quarter is empty.
std::vector<float> uneven_weights() {
    std::vector<float> weights(64);
    for (size_t i = 0; i < weights.size(); ++i) weights[i] = i % 8 >= 4 && i >= 32 ? 0 : static_cast<float>(i * 5 % 11);
    return weights;
}

TEST(Quadtree, SamplesEachCellEvenlyAndInProportionToItsWeight) {
    const std::vector<float> weights = uneven_weights();
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    const Quadtree tree = make_quadtree(3, weights);
    constexpr int count = 50'000;
    std::vector<double> observed(256), expected(256);
    for (size_t i = 0; i < expected.size(); ++i) expected[i] = weights[i / 32 * 8 + i % 16 / 2] / total * count / 4;
    Uniforms uniforms;
    for (int i = 0; i < count; ++i) {
        const auto [point, density] = sample(tree, uniforms.in_square());
        const size_t part = static_cast<size_t>(point.y * 16) * 16 + static_cast<size_t>(point.x * 16);
        ++observed.at(part);
        ASSERT_NEAR(density, expected[part] / count * 256, 1e-6);
    }
    EXPECT_GT(p_value(observed, expected), significance);
}

TEST(Quadtree, KeepsOnlyTheLevelsThatMatter) {
    std::vector<float> weights(64, 1);
    EXPECT_EQ(make_coarse_quadtree(3, weights).levels, 0);
    std::fill_n(weights.begin(), 16, 9);
    const Quadtree striped = make_coarse_quadtree(3, weights);
    EXPECT_EQ(striped.levels, 2);
    EXPECT_EQ(density_at<float>(striped, {0.7f, 0.2f}), 3);
    weights[45] = 12;
    EXPECT_EQ(make_coarse_quadtree(3, weights).levels, 3);
}

TEST(Quadtree, ASampleAtACellsEdgeStaysInThatCell) {
    std::vector<float> weights(64);
    weights[5 * 8 + 6] = 1;
    const Quadtree tree = make_quadtree(3, weights);
    for (const Vector2<float> u : {Vector2<float>{0, 0}, {below_one, 0}, {0, below_one}, {below_one, below_one}}) {
        const auto [point, density] = sample(tree, u);
        EXPECT_EQ(density, 64);
        EXPECT_EQ(density_at(tree, point), density);
    }
}

}  // namespace
}  // namespace glimt::test
