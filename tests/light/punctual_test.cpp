#include "light/rig.h"

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

/// The light that crosses the unit sphere about the origin.
double flux_of(const Light& light) {
    constexpr int count = 46368;
    const Rig rig = rig_of(light);
    double sum = 0;
    for (int i = 0; i < count; ++i) {
        const Vector<float> u = even_point(i, count);
        const float z = 1 - 2 * u.x, ring = std::sqrt(1 - z * z), angle = 2 * pi<float> * u.y;
        sum += light_at(rig, {ring * std::cos(angle), ring * std::sin(angle), z}).weight.r;
    }
    return 4 * pi<double> * sum / count;
}

std::shared_ptr<const Image> grey_map(int width, int height, std::vector<float> values) {
    return std::make_shared<Image>(Image{width, height, 1, std::move(values)});
}

TEST(Punctual, ASpotsFluxIsTheIntegralOfItsFalloff) {
    // Between the cones, whose cosines are 0.5 and 0, smoothstep is a half on average and the square a third.
    SpotLight spot{.inner_degrees = 60, .outer_degrees = 90};
    EXPECT_NEAR(flux_of({.source = spot}), 2 * pi<double> * (0.5 + 0.5 / 2), 2e-3);
    spot.falloff = SpotLight::Falloff::Squared;
    EXPECT_NEAR(flux_of({.source = spot}), 2 * pi<double> * (0.5 + 0.5 / 3), 2e-3);
}

TEST(Punctual, FadesWithTheFourthPowerOfDistanceOverRange) {
    EXPECT_NEAR(flux_of({.source = PointLight{.range = 2}}), 4 * pi<double> * 15 / 16, 1e-4);
    EXPECT_EQ(flux_of({.source = PointLight{.range = 0.9}}), 0);
}

TEST(Punctual, ASlideFillsItsPyramid) {
    const MappedLight slide{.map = grey_map(128, 64, std::vector<float>(8192, 3)), .fov_degrees = 90};
    const double pyramid = 4 * std::atan(2 / std::sqrt(6.0));
    EXPECT_NEAR(flux_of({.source = slide}) / pyramid, 3, 0.01);
    EXPECT_NEAR(integral_of_map(slide).r / pyramid, 3, 1e-3);

    const Rig rig = rig_of(Light{.source = MappedLight{.map = grey_map(2, 2, {1, 2, 3, 4})}});
    EXPECT_FLOAT_EQ(light_at(rig, {1, -1, 2}).weight.r, 2.0f / 6);
    EXPECT_FLOAT_EQ(light_at(rig, {-1, 1, 2}).weight.r, 3.0f / 6);
    EXPECT_EQ(light_at(rig, {0, 0, -1}).weight.r, 0);
}

TEST(Punctual, AMapOfAllDirectionsGivesItsMean) {
    const auto quarters = grey_map(2, 2, {1, 2, 3, 4});
    for (const auto layout : {MappedLight::Layout::EqualArea, MappedLight::Layout::LatitudeLongitude}) {
        EXPECT_NEAR(flux_of({.source = MappedLight{.map = quarters, .layout = layout}}), 10 * pi<double>, 0.01);
    }
}

TEST(Punctual, APlacedOneLightsItsModelAsBefore) {
    const Frame<double> placement{{1, 2, 3},
                                  rotation_degrees(Vector<double>{1, 1, 0}, 70) * scaling<double>({4, 4, 4})};
    const Point<double> p{0.3, -0.1, 0.8};
    for (const Light& light : {Light{.source = PointLight{.range = 1}},
                               Light{.source = SpotLight{.direction = {0, 0, 1}, .inner_degrees = 5}},
                               Light{.source = MappedLight{.map = grey_map(2, 2, {1, 2, 3, 4})}}}) {
        EXPECT_NEAR(light_at(rig_of(place_light(light, placement)), cast<float>(to_world(placement, p))).weight.r,
                    light_at(rig_of(light), cast<float>(p)).weight.r, 1e-4);
    }
}

}  // namespace
}  // namespace glimt::test
