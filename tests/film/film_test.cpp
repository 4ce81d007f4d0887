#include <glimt/film/resolve.h>

#include "support/uniforms.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace glimt::test {
namespace {

std::vector<float> resolved(const Film& film, int samples) {
    return std::get<std::vector<float>>(resolve_color(film, samples).values);
}

TEST(Film, ResolvesToTheMeanOfEachPixel) {
    Film film = make_film({.region = {0, 0, 1, 2}}, 1);
    EXPECT_TRUE(add_light(film, 3, {1, 2, 3}) && add_light(film, 3, {3, 1e6f, -4}));
    EXPECT_EQ(resolved(film, 4), (std::vector<float>{0, 0, 0, 1, 250'000.5f, -0.25f}));
    EXPECT_EQ(resolve_color(film, 4).height, 2);
}

TEST(Film, SumsDoNotDependOnOrder) {
    Uniforms uniforms;
    std::vector<float> lights(1000);
    for (float& light : lights) light = std::exp(50 * uniforms.number() - 30);
    Film shuffled = make_film({.region = {0, 0, 1, 1}}, 1), sorted = film_like(shuffled, 1);
    for (const float light : lights) ASSERT_TRUE(add_light(shuffled, 0, grey(light)));
    std::ranges::sort(lights);
    for (const float light : lights) ASSERT_TRUE(add_light(sorted, 0, grey(light)));
    EXPECT_TRUE(shuffled.sums[0] == sorted.sums[0]);
}

TEST(FixedSums, AgreeWith128BitArithmeticAcrossEveryCarry) {
    Uniforms uniforms;
    FixedSums sums(3);
    FixedSums::Sum expected = 0;
    for (int i = 0; i < 10'000; ++i) {
        const auto amount = static_cast<int64_t>(0x1p63 * (1.9 * uniforms.number() - 0.95));
        if (i % 100 == 0) sums.set(1, expected = amount * (FixedSums::Sum{1} << (i / 100 % 40)));
        sums.add(1, amount);
        ASSERT_TRUE(sums[1] == (expected += amount)) << i;
    }
    EXPECT_TRUE(sums.take(1) == expected);
    EXPECT_TRUE(sums[0] == 0 && sums[1] == 0 && sums[2] == 0);
}

TEST(Film, HasOnlyTheChannelsThatItsFormatNeeds) {
    const auto names_of = [](const FilmFormat& format) {
        std::string names;
        const Film film = film_layout(format, 1);
        for (const FilmChannel& channel : film.channels) names += channel.name + " ";
        return names;
    };
    EXPECT_EQ(names_of({}), "color ");
    EXPECT_EQ(names_of({.has_holdouts = true, .light_groups = {"other", "key"}}),
              "color light_other light_key held_out ");
}

TEST(Film, KeepsFloatPrecisionFarAroundAnyBrightness) {
    for (const float brightness : {1e-6f, 1.0f, 1e9f}) {
        Film film = make_film({.region = {0, 0, 1, 1}}, brightness);
        const Rgb<float> light = Rgb<float>{1e-9f, 0.3f, 1e9f} * brightness;
        EXPECT_TRUE(add_light(film, 0, light));
        EXPECT_EQ(resolved(film, 1), (std::vector{light.r, light.g, light.b})) << brightness;
    }
}

TEST(Film, RefusesLightThatIsNotFiniteOrMightOverflow) {
    Film film = make_film({.region = {0, 0, 1, 1}}, 1);
    for (const float bad : {std::numeric_limits<float>::quiet_NaN(), infinity<float>, -infinity<float>, 1e30f}) {
        EXPECT_FALSE(add_light(film, 0, {bad, 1, 1}) || add_light(film, 0, {1, bad, 1}) ||
                     add_light(film, 0, {1, 1, bad}))
            << bad;
    }
    EXPECT_EQ(resolved(film, 1), (std::vector<float>{0, 0, 0}));
}

}  // namespace
}  // namespace glimt::test
