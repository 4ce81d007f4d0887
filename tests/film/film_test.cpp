#include <glimt/film/develop.h>

#include "support/uniforms.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace glimt::test {
namespace {

std::vector<float> developed(const Film& film, int samples) {
    return std::get<std::vector<float>>(develop(film, samples).values);
}

TEST(Film, DevelopsToTheMeanOfEachPixel) {
    Film film = make_film({.region = {0, 0, 1, 2}}, 1);
    EXPECT_TRUE(add(film, 1, {1, 2, 3}) && add(film, 1, {3, 1e6f, -4}));
    EXPECT_EQ(developed(film, 4), (std::vector<float>{0, 0, 0, 1, 250'000.5f, -0.25f}));
    EXPECT_EQ(develop(film, 4).height, 2);
}

TEST(Film, SumsDoNotDependOnOrder) {
    Uniforms uniforms;
    std::vector<float> lights(1000);
    for (float& light : lights) light = std::exp(50 * uniforms.number() - 30);
    Film shuffled = make_film({.region = {0, 0, 1, 1}}, 1), sorted = shuffled;
    for (const float light : lights) ASSERT_TRUE(add(shuffled, 0, grey(light)));
    std::ranges::sort(lights);
    for (const float light : lights) ASSERT_TRUE(add(sorted, 0, grey(light)));
    EXPECT_TRUE(shuffled.sums == sorted.sums);
}

TEST(Film, KeepsFloatPrecisionFarAroundAnyBrightness) {
    for (const float brightness : {1e-6f, 1.0f, 1e9f}) {
        Film film = make_film({.region = {0, 0, 1, 1}}, brightness);
        const Rgb<float> light = Rgb<float>{1e-9f, 0.3f, 1e9f} * brightness;
        EXPECT_TRUE(add(film, 0, light));
        EXPECT_EQ(developed(film, 1), (std::vector{light.r, light.g, light.b})) << brightness;
    }
}

TEST(Film, RefusesLightThatIsNotFiniteOrMightOverflow) {
    Film film = make_film({.region = {0, 0, 1, 1}}, 1);
    for (const float bad : {std::numeric_limits<float>::quiet_NaN(), infinity<float>, -infinity<float>, 1e30f}) {
        EXPECT_FALSE(add(film, 0, {bad, 1, 1}) || add(film, 0, {1, bad, 1}) || add(film, 0, {1, 1, bad})) << bad;
    }
    EXPECT_EQ(developed(film, 1), (std::vector<float>{0, 0, 0}));
}

}  // namespace
}  // namespace glimt::test
