#include <glimt/bsdf/thin_film.h>

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

/// Head on, over glass of index 1.5.
Rgb<float> coated_glass(float ior, float thickness) {
    return reflectance(cross_film(ThinFilm<float>{1, ior, thickness}, 1.0f), grey(0.04f));
}

TEST(ThinFilm, AQuarterWaveCancelsTheReflectionAndAHalfWaveLeavesIt) {
    const float ior = std::sqrt(1.5f), wave = 545 / ior;
    EXPECT_LT(coated_glass(ior, wave / 4).g, 0.0005);
    EXPECT_NEAR(coated_glass(ior, wave / 2).g, 0.04, 0.001);
    EXPECT_NEAR(coated_glass(ior, 0).b, 0.04, 1e-4);
}

TEST(ThinFilm, AQuarterWaveOfHighIndexReflectsMore) {
    EXPECT_NEAR(coated_glass(2.3f, 545 / 2.3f / 4).g, square((1.5 - 2.3 * 2.3) / (1.5 + 2.3 * 2.3)), 0.004);
}

TEST(ThinFilm, AThickOneHasNoFringes) {
    const double top = square(1.3 / 3.3), bottom = square(0.8 / 3.8);
    EXPECT_NEAR(coated_glass(2.3f, 1e5f).r, top + square(1 - top) * bottom / (1 - top * bottom), 1e-4);
}

}  // namespace
}  // namespace glimt::test
