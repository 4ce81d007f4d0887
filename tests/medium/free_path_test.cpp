#include <glimt/medium/free_path.h>

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

Media media_of(const Medium& medium) { return compile_media({&medium, 1}, 0U, {}, {}); }

TEST(FreePath, GivesEachChannelItsShareWhateverTheThroughput) {
    const Media media = media_of({.absorption = {0.5f, 0, 1}, .scattering = {0.5f, 2, 0}});
    constexpr int count = 1 << 14;
    Rgb<double> passed{}, scattered{};
    for (int i = 0; i < count; ++i) {
        const float u = (static_cast<float>(i) + 0.5f) / count;
        const FreePath<float> free_path =
            sample_free_path<float>(media, media.records[1], {{}, {0, 0, 1}}, 1, {0.2f, 0.5f, 0.3f}, true, u, true);
        Rgb<double>& sum = free_path.scatters ? scattered : passed;
        sum = sum + cast<double>(free_path.weight) * (1.0 / count);
    }
    EXPECT_NEAR(passed.r, std::exp(-1.0), 2e-3);
    EXPECT_NEAR(passed.g, std::exp(-2.0), 2e-3);
    EXPECT_NEAR(passed.b, std::exp(-1.0), 2e-3);
    EXPECT_NEAR(scattered.r, 0.5 * (1 - std::exp(-1.0)), 2e-3);
    EXPECT_NEAR(scattered.g, 1 - std::exp(-2.0), 2e-3);
    EXPECT_EQ(scattered.b, 0);
}

TEST(FreePath, FromAboveACeilingBeginsWhereTheRayComesDownToIt) {
    const Media media = media_of({.scattering = grey(1.0f), .ceiling = Plane<double>{{0, 0, 1}, 1}});
    const auto column = [&](float climb, float enough) {
        return column_along<float>(media, media.records[1], {{0, 0, 4}, {0.8f, 0, climb}}, 7, enough, true);
    };
    EXPECT_NEAR(column(-0.6f, infinity<float>).mass, 2, 1e-5);
    EXPECT_NEAR(column(-0.6f, 0.5f).t, 5.5, 1e-5);
    EXPECT_EQ(column(0.6f, 0.5f).mass, 0);
}

}  // namespace
}  // namespace glimt::test
