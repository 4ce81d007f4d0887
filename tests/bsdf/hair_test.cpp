#include <glimt/bsdf/hair.h>

#include "bsdf/specimens.h"
#include "support/chi_square.h"
#include "support/lanes.h"

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

/// Seen at that angle from the normal plane.
Vector<float> fibre_view(float sine) { return {sine, 0, std::sqrt(1 - sine * sine)}; }

HairInputs<float> fibre(float roughness, Rgb<float> absorption = {}, float tilt = 0.035f) {
    return {absorption, roughness, roughness, 1.55f, {std::sin(tilt), std::cos(tilt)}};
}

TEST(Hair, SampledDirectionsFollowThePdf) {
    for (const float roughness : {0.3f, 0.6f, 1.0f}) {
        for (const auto& [sine, offset] : {std::pair{0.1f, 0.2f}, {-0.7f, -0.95f}}) {
            const Vector<float> wo = fibre_view(sine);
            const Hair<float> hair = make_hair(fibre(roughness, orange), wo, offset);
            const auto draw = [&](Uniforms& uniforms) {
                return std::optional(sample(hair, wo, uniforms.in_cube()).wi);
            };
            const auto density = [&](Vector<float> wi) { return evaluate(hair, wo, wi).pdf; };
            EXPECT_GT(chi_square_on_sphere(draw, density), significance) << roughness << ", " << sine;
        }
    }
}

TEST(Hair, WithoutPigmentGivesBackAllLight) {
    constexpr int count = 46368;
    for (const float roughness : {0.2f, 0.5f, 0.9f}) {
        for (const auto& [sine, offset] : {std::pair{0.0f, 0.0f}, {0.5f, 0.99f}, {-0.95f, -0.5f}}) {
            const Vector<float> wo = fibre_view(sine);
            const Hair<float> hair = make_hair(fibre(roughness), wo, offset);
            double sum = 0;
            for (int i = 0; i < count; ++i) {
                const Vector<float> u = even_point(i, count);
                const Vector2<float> around = on_circle(2 * std::sqrt(u.x * (1 - u.x)), u.y);
                sum += evaluate(hair, wo, {1 - 2 * u.x, around.x, around.y}).value.g;
            }
            EXPECT_NEAR(sum * 4 * pi<double> / count, 1, 0.005) << roughness << ", " << sine;
        }
    }
}

/// The model's attenuations depend on wo alone, so it is reciprocal where the two inclinations are equal. Its
/// longitudinal lobe is so everywhere.
TEST(Hair, IsReciprocalOverTheWidthOfTheFibre) {
    const auto mean_value = [](float sine_out, float sine_in, float azimuth) {
        const Vector<float> wo = fibre_view(sine_out), in = fibre_view(sine_in);
        double sum = 0;
        for (int i = 0; i < 200; ++i) {
            const Hair<float> hair = make_hair(fibre(0.4f, orange, 0), wo, (static_cast<float>(i) + 0.5f) / 100 - 1);
            sum += evaluate(hair, wo, {in.x, in.z * std::sin(azimuth), in.z * std::cos(azimuth)}).value.g;
        }
        return sum;
    };
    for (const float azimuth : {0.3f, 1.5f, 3.0f})
        EXPECT_NEAR(mean_value(0.4f, -0.4f, azimuth) / mean_value(-0.4f, 0.4f, -azimuth), 1, 1e-4);
    const auto lobe_at = [](Vector<float> w) { return HairLobe<float>{{}, 0, {w.x, w.z}, 0.1f, 0}; };
    const Vector<float> a = fibre_view(0.2f), b = fibre_view(-0.7f);
    EXPECT_NEAR(longitudinal(lobe_at(a), {b.x, b.z}) / longitudinal(lobe_at(b), {a.x, a.z}), 1, 1e-5);
}

TEST(Hair, ARayThroughTheAxisIsDimmedByFresnelAndBeer) {
    const Hair<float> hair = make_hair(fibre(0.3f, orange), fibre_view(0), 0.0f);
    const double reflected = square(0.55 / 2.55);
    EXPECT_NEAR(hair.lobes[0].attenuation.g, reflected, 1e-6);
    EXPECT_NEAR(hair.lobes[1].attenuation.g, square(1 - reflected) * std::exp(-2 * orange.g), 1e-5);
}

TEST(Hair, EachLaneEqualsTheFloatResult) {
    Uniforms uniforms;
    for (int round = 0; round < 300; ++round) {
        const auto inputs = for_lanes([&] { return fibre(uniforms.number(), orange * (9 * uniforms.number())); });
        const auto wo = for_lanes([&] { return fibre_view(2 * uniforms.number() - 1); });
        const auto u = for_lanes([&] { return uniforms.in_cube(); });
        const Hair<Float> hairs = make_hair(in_lanes(inputs), in_lanes(wo), in_lanes(wo).x);
        const BsdfSample<Float> samples = sample(hairs, in_lanes(wo), in_lanes(u));
        for (int i = 0; i < lane_count; ++i) {
            const BsdfSample<float> expected = sample(make_hair(inputs[i], wo[i], wo[i].x), wo[i], u[i]);
            ASSERT_TRUE(is_finite(expected.wi) && expected.weight.b <= 3);
            ASSERT_TRUE(words_of(in_lane(samples, i)) == words_of(expected));
        }
    }
}

}  // namespace
}  // namespace glimt::test
