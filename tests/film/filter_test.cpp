#include <glimt/film/filter.h>

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

/// The mean of the offsets to the given power.
double moment_of(const Filter& filter, int exponent) {
    constexpr int count = 1 << 14;
    const FilterTable table = tabulate(filter);
    double sum = 0;
    for (int i = 0; i < count; ++i) sum += std::pow(sample(table, (static_cast<float>(i) + 0.5f) / count), exponent);
    return sum / count;
}

/// Of a Gaussian lowered to meet zero at the radius.
double gaussian_variance(double radius, double deviation) {
    const double edge = std::exp(-square(radius / deviation) / 2);
    const double mass =
        deviation * std::sqrt(2 * pi<double>) * std::erf(radius / deviation / std::numbers::sqrt2) - 2 * radius * edge;
    return square(deviation) - 2 * edge * std::pow(radius, 3) / 3 / mass;
}

TEST(Filter, OffsetsHaveTheFiltersVariance) {
    EXPECT_NEAR(moment_of({Filter::Kind::Box, 0.5f}, 2), 1.0 / 12, 1e-6);
    EXPECT_NEAR(moment_of({Filter::Kind::Tent, 2}, 2), 4.0 / 6, 2e-4);
    for (const auto [radius, deviation] : {std::array{1.5f, 0.5f}, {1.0f, 30.0f}, {3.0f, 0.1f}, {1.5f, 1e-5f}}) {
        const double variance = moment_of({Filter::Kind::Gaussian, radius, deviation}, 2);
        EXPECT_NEAR(variance / gaussian_variance(radius, deviation), 1, 0.01) << radius << ", " << deviation;
    }
}

TEST(Filter, IsCentredAndMayHaveNoWidth) {
    for (const Filter::Kind kind : {Filter::Kind::Box, Filter::Kind::Tent, Filter::Kind::Gaussian}) {
        EXPECT_NEAR(moment_of(standard_filter(kind), 1), 0, 1e-6);
        EXPECT_EQ(moment_of({kind, 0, 0}, 2), 0);
    }
}

}  // namespace
}  // namespace glimt::test
