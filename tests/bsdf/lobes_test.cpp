#include "bsdf/specimens.h"

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

Specimen white_metal(Alpha alpha, bool conserves) {
    return {"", with_color(make_conductor({.alpha = alpha}, conserves), white)};
}

TEST(Diffuse, IsTheColourOfEachSideTimesCosineOverPi) {
    const Diffuse<float> leaf{grey(0.5f), grey(0.25f)};
    EXPECT_FLOAT_EQ(evaluate(leaf, view_at(0.3f), view_at(0.8f)).value.r, 0.4f / pi<float>);
    EXPECT_FLOAT_EQ(evaluate(leaf, view_at(0.3f), view_at(-0.8f)).value.r, 0.2f / pi<float>);
}

TEST(Conductor, SingleScatterAtAlphaOneKeepsOneLessLnTwo) {
    EXPECT_NEAR(albedo_of(white_metal({1, 1}, false), view_at(1)).r, 1 - std::numbers::ln2, 1e-3);
}

TEST(Conductor, SingleScatterIsTheTextbookMicrofacetModel) {
    constexpr double ax = 0.2, ay = 0.5;
    const auto lambda = [](Vector<double> w) {
        return (std::sqrt(1 + (square(ax * w.x) + square(ay * w.y)) / square(w.z)) - 1) / 2;
    };
    const Vector<double> wo = cast<double>(view_at(0.3f)), wi = cast<double>(view_at(0.6f, 3)), m = normalize(wo + wi);
    const double facets = 1 / (pi<double> * ax * ay * square(square(m.x / ax) + square(m.y / ay) + square(m.z)));
    const double expected = facets / (1 + lambda(wo) + lambda(wi)) / (4 * wo.z);
    EXPECT_NEAR(value_of(white_metal({0.2f, 0.5f}, false), cast<float>(wo), cast<float>(wi)).value.r, expected,
                1e-5 * expected);
}

TEST(Conductor, BrushedMetalConservesEnergyHeadOn) {
    for (const Alpha alpha : {Alpha{0, 0.5f}, {0.15f, 0.6f}, {0.8f, 0.1f}}) {
        EXPECT_NEAR(albedo_of(white_metal(alpha, true), view_at(1)).r, 1, 0.01) << alpha.u << " by " << alpha.v;
    }
}

TEST(LostLight, MakesNoFirefliesOnThePolishedRimOfMetalOrGlass) {
    constexpr Alpha alpha{0.02f, 0.02f};
    constexpr int count = 10'000;
    const auto [front, back] = make_dielectric({.alpha = alpha}, true);
    for (const Specimen& specimen : {white_metal(alpha, true), {"", front}, {"", back}}) {
        float most = 0;
        for (int i = 0; i < count; ++i) {
            const BsdfSample<float> s = sample_of(specimen, view_at(0.03f), even_point(i, count));
            most = max(most, s.weight.r * (s.wi.z < 0 ? square(eta_of(specimen)) : 1));
        }
        EXPECT_LT(most, 10);
    }
}

TEST(Coated, OneAlphaOfZeroIsTheLimitOfSmallOnes) {
    const auto albedo = [](float alpha) {
        return albedo_of({"", with_color(make_coated({.alpha = {alpha, 0.5f}}, false), grey(0.8f))}, view_at(0.7f)).r;
    };
    EXPECT_NEAR(albedo(0) / albedo(1e-3f), 1, 0.01);
}

}  // namespace
}  // namespace glimt::test
