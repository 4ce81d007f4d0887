#include <glimt/film/filter.h>

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

/// The signed mean of the offsets along x, or y, to the given power.
double moment_of(const Filter& filter, int exponent, bool along_y = false) {
    constexpr int count = 1 << 14;
    const FilterTable table = tabulate(filter);
    double sum = 0, signs = 0;
    for (int i = 0; i < count; ++i) {
        const float u = (static_cast<float>(i) + 0.5f) / count;
        const auto [offset, sign] = sample(table, along_y ? Vector2<float>{0.5f, u} : Vector2<float>{u, 0.5f});
        sum += sign * std::pow(along_y ? offset.y : offset.x, exponent);
        signs += sign;
    }
    return sum / signs;
}

/// Of a Gaussian lowered to meet zero at the radius.
double gaussian_variance(double radius, double deviation) {
    const double edge = std::exp(-square(radius / deviation) / 2);
    const double mass =
        deviation * std::sqrt(2 * pi<double>) * std::erf(radius / deviation / std::numbers::sqrt2) - 2 * radius * edge;
    return square(deviation) - 2 * edge * std::pow(radius, 3) / 3 / mass;
}

TEST(Filter, OffsetsHaveTheFiltersVariance) {
    EXPECT_NEAR(moment_of({Filter::Kind::Box, {0.5f, 1}}, 2), 1.0 / 12, 1e-6);
    EXPECT_NEAR(moment_of({Filter::Kind::Tent, {2, 3}}, 2), 4.0 / 6, 2e-4);
    EXPECT_NEAR(moment_of({Filter::Kind::Tent, {2, 3}}, 2, true), 9.0 / 6, 5e-4);
    for (const auto [radius, deviation] : {std::array{1.5f, 0.5f}, {1.0f, 30.0f}, {3.0f, 0.1f}, {1.5f, 1e-5f}}) {
        const double variance = moment_of({Filter::Kind::Gaussian, {radius, radius}, deviation}, 2);
        EXPECT_NEAR(variance / gaussian_variance(radius, deviation), 1, 0.01) << radius << ", " << deviation;
    }
}

TEST(Filter, MitchellsCubicsHaveAVarianceOfAThirdOfB) {
    // With B + 2C = 1 they run from Catmull and Rom's spline, which reproduces parabolas, to the B-spline.
    for (const float b : {0.0f, 1.0f / 3, 1.0f}) {
        const Filter filter{.kind = Filter::Kind::Mitchell, .radius = {2, 2}, .blur = b, .ringing = (1 - b) / 2};
        EXPECT_NEAR(moment_of(filter, 2), b / 3, 4e-3) << b;
        EXPECT_EQ(tabulate(filter).has_negative_lobes, b < 1);
    }
    // Each of Catmull and Rom's outer lobes has an area of -1/24.
    const Filter sharp{.kind = Filter::Kind::Mitchell, .radius = {2, 2}, .blur = 0, .ringing = 0.5f};
    EXPECT_NEAR(tabulate(sharp).mean_sign, square(1 / (1 + 4.0 / 24)), 4e-3);
}

TEST(Filter, ASincIsNegativeBetweenItsOddAndEvenZeros) {
    const FilterTable table = tabulate(standard_filter(Filter::Kind::Sinc));
    for (int step = 0; step < FilterTable::steps; ++step) {
        const float u = (static_cast<float>(step) + 0.5f) / FilterTable::steps;
        const auto [offset, sign] = sample(table, Vector2<float>{u, 0.5f});
        const float x = std::abs(offset.x);
        if (std::abs(x - std::round(x)) < 0.1f) continue;
        EXPECT_EQ(sign, x > 1 && x < 2 ? -1 : 1) << x;
    }
}

TEST(Filter, IsCentredAndMayHaveNoWidth) {
    for (const Filter::Kind kind : {Filter::Kind::Box, Filter::Kind::Tent, Filter::Kind::Gaussian}) {
        EXPECT_NEAR(moment_of(standard_filter(kind), 1), 0, 1e-6);
        EXPECT_EQ(moment_of({kind, {0, 0}, 0}, 2), 0);
    }
}

}  // namespace
}  // namespace glimt::test
