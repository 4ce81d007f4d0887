#include "light/rig.h"

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

using Layout = EnvironmentLight::Layout;

constexpr Vector<float> to_sun{0.6f, 0, 0.8f};

Rig sun_rig(double degrees) { return rig_of(Light{.source = SunLight{cast<double>(-to_sun), grey(3.0f), degrees}}); }

TEST(Sun, SampledDirectionsFillItsDiskEvenly) {
    for (const double degrees : {0.53, 20.0, 180.0}) {
        const Rig rig = sun_rig(degrees);
        const Sun& sun = rig.lights.suns[0];
        const auto density = [&](Vector<float> w) { return radiance(sun, w).r > 0 ? pdf(sun) : 0; };
        EXPECT_GT(chi_square_of_light(rig, {}, density, {to_sun, degrees * pi<double> / 300}), significance) << degrees;
    }
}

TEST(Sun, GivesItsIrradianceAtAnyWidth) {
    for (const double degrees : {0.0, 1e-9, 0.53, 20.0, 180.0}) {
        EXPECT_NEAR(irradiance(sun_rig(degrees), {}, to_sun), 3, 1e-4) << degrees;
    }
}

TEST(Sun, RaysSeeTheRadianceThatGivesItsIrradiance) {
    EXPECT_NEAR(radiance(sun_rig(60).lights.suns[0], to_sun).r, 3 / (pi<double> * 0.25), 1e-5);
    EXPECT_EQ(radiance(sun_rig(0).lights.suns[0], to_sun).r, 0);
    EXPECT_EQ(light_at(sun_rig(0), {}).pdf, infinity<float>);
}

Rig sky_rig(Layout layout, std::shared_ptr<const Image> map, const Basis<double>& axes = {}) {
    return rig_of(Light{.source = EnvironmentLight{grey(2.0f), std::move(map), layout, axes}});
}

Rig turned_sky_rig(Layout layout) {
    const Basis<double> axes = rotation_degrees(Vector<double>{1, 2, 3}, 40) * scaling<double>({-1, 1, 1});
    return sky_rig(layout, patchy_sky(12, layout == Layout::EqualArea ? 12 : 6), axes);
}

TEST(Environment, SampledDirectionsFollowThePdf) {
    for (const Layout layout : {Layout::LatitudeLongitude, Layout::EqualArea}) {
        const Rig rig = turned_sky_rig(layout);
        const auto density = [&](Vector<float> w) { return evaluate(rig.lights.environments[0], w).pdf; };
        EXPECT_GT(chi_square_of_light(rig, {}, density), significance);
    }
}

TEST(Environment, ASampleBringsWhatARayInItsDirectionSees) {
    for (const Layout layout : {Layout::LatitudeLongitude, Layout::EqualArea}) {
        const Rig rig = turned_sky_rig(layout);
        Uniforms uniforms;
        for (int i = 0; i < 200; ++i) {
            const LightSample<float> s = light_at(rig, {}, uniforms.in_square());
            const EnvironmentValue<float> seen = evaluate(rig.lights.environments[0], s.direction);
            ASSERT_NEAR(s.pdf / seen.pdf, 1, 1e-3);
            ASSERT_NEAR(s.weight.r * s.pdf / seen.radiance.r, 1, 1e-3);
        }
    }
}

TEST(Environment, ABrightHemisphereGivesPiTimesItsRadiance) {
    std::vector<float> column(256);
    std::fill_n(column.begin(), column.size() / 2, 1.0f);
    const auto top_half = std::make_shared<Image>(Image{1, 256, 1, column});
    EXPECT_NEAR(irradiance(sky_rig(Layout::LatitudeLongitude, top_half), {}, {0, 1, 0}), 2 * pi<double>, 5e-3);
    EXPECT_NEAR(irradiance(sky_rig(Layout::EqualArea, top_half), {}, {0, -1, 0}), 2 * pi<double>, 5e-3);
}

TEST(Environment, ItsAxesTurnTheMap) {
    const auto map = std::make_shared<Image>(Image{1, 2, 1, std::vector<float>{1, 0}});
    const Rig rig = sky_rig(Layout::LatitudeLongitude, map, {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}});
    EXPECT_EQ(evaluate(rig.lights.environments[0], Vector<float>{0, 0, 1}).radiance.r, 2);
    EXPECT_EQ(evaluate(rig.lights.environments[0], Vector<float>{0, 0, -1}).radiance.r, 0);
}

TEST(Environment, AnEvenSkyIsLeftToTheBsdf) {
    const std::shared_ptr<const Image> even = std::make_shared<Image>(Image{2, 1, 1, std::vector<uint8_t>{255, 255}});
    for (const auto& map : {even, {}}) {
        const Rig rig = sky_rig(Layout::LatitudeLongitude, map);
        EXPECT_TRUE(rig.lights.sets.empty());
        EXPECT_FLOAT_EQ(evaluate(rig.lights.environments[0], to_sun).radiance.r, 2);
        EXPECT_EQ(evaluate(rig.lights.environments[0], to_sun).pdf, 0);
    }
}

}  // namespace
}  // namespace glimt::test
