#include <glimt/sampling/phase.h>
#include <glimt/sampling/solid_angle.h>
#include <glimt/sampling/sphere_map.h>

#include "support/chi_square.h"

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

double chi_square_of_warp(const std::function<Vector<float>(Vector2<float>)>& warp,
                          const std::function<float(Vector<float>)>& pdf, Cap cap = {}) {
    return chi_square_on_sphere([&](Uniforms& uniforms) { return warp(uniforms.in_square()); }, pdf, cap);
}

float upper_cosine_pdf(Vector<float> w) { return cosine_pdf(max(w.z, 0.0f)); }

TEST(ChiSquare, GivesTheTabulatedPValue) {
    // With 30 degrees of freedom, 50.89 is exceeded one time in a hundred.
    const std::vector expected(29, 100.0);
    std::vector observed = expected;
    observed[0] += std::sqrt(50.89 * 100);
    EXPECT_NEAR(p_value(observed, expected), 0.01, 2e-4);
}

TEST(ChiSquare, RejectsAWrongPdf) {
    const auto tilted = [](Vector<float> w) { return upper_cosine_pdf(w) * (1 + 0.2f * w.x); };
    const auto too_large = [](Vector<float> w) { return upper_cosine_pdf(w) * 1.1f; };
    const auto with_hole = [](Vector<float> w) { return w.z > 0.2f ? upper_cosine_pdf(w) : 0; };
    EXPECT_LT(chi_square_of_warp(sample_cosine<float>, tilted), significance);
    EXPECT_LT(chi_square_of_warp(sample_cosine<float>, too_large), significance);
    EXPECT_LT(chi_square_of_warp(sample_cosine<float>, with_hole), significance);
}

TEST(Warp, CosineFollowsItsPdf) { EXPECT_GT(chi_square_of_warp(sample_cosine<float>, upper_cosine_pdf), significance); }

TEST(Phase, HasItsAnisotropyAsMeanCosine) {
    for (const float g : {-0.999f, -0.5f, 0.0f, 1e-4f, 0.3f, 0.999f}) {
        constexpr int steps = 100'000;
        double sum = 0;
        for (int i = 0; i < steps; ++i) sum += sample_phase(g, {(static_cast<float>(i) + 0.5f) / steps, 0.3f}).z;
        EXPECT_NEAR(sum / steps, g, 2e-5);
    }
}

TEST(Phase, SamplesFollowItsDensity) {
    for (const float g : {-0.7f, 0.0f, 0.9f}) {
        EXPECT_GT(chi_square_of_warp([&](Vector2<float> u) { return sample_phase(g, u); },
                                     [&](Vector<float> w) { return phase(g, {0, 0, 1}, w); }),
                  significance)
            << g;
    }
}

TEST(Warp, ConeIsUniformHoweverThin) {
    for (const double angle : {1e-5, 0.5, pi<double>}) {
        const auto depth = static_cast<float>(2 * square(std::sin(angle / 2)));
        EXPECT_GT(chi_square_of_warp([&](Vector2<float> u) { return sample_cone(u, depth); },
                                     [&](Vector<float>) { return cone_pdf(depth); }, {{0, 0, 1}, angle}),
                  significance)
            << angle;
    }
}

/// Sees a figure in the plane z = 1 from the origin. `density` is by area.
double chi_square_in_plane(const std::function<Vector2<float>(Vector2<float>)>& warp,
                           const std::function<float(float, float)>& density) {
    const auto direction = [&](Vector2<float> u) { return normalize(Vector<float>{warp(u).x, warp(u).y, 1}); };
    const auto pdf = [&](Vector<float> w) { return density(w.x / w.z, w.y / w.z) / (w.z * w.z * w.z); };
    return chi_square_of_warp(direction, pdf, {{0, 0, 1}, 1.4});
}

TEST(Warp, DiskIsUniform) {
    const auto density = [](float x, float y) { return x * x + y * y < 1 ? 1 / pi<float> : 0; };
    EXPECT_GT(chi_square_in_plane(sample_disk<float>, density), significance);
}

TEST(Warp, TriangleIsUniform) {
    const auto density = [](float x, float y) { return x > 0 && y > 0 && x + y < 1 ? 2.0f : 0; };
    EXPECT_GT(chi_square_in_plane(sample_triangle<float>, density), significance);
}

TEST(SolidAngle, ACubesFaceIsASixthOfTheSphereAndAnOctantAnEighth) {
    EXPECT_NEAR(spherical_rectangle<float>({-1, -1}, {1, 1}).solid_angle, 4 * pi<double> / 6, 1e-6);
    EXPECT_NEAR(spherical_triangle<float>({2, 0, 0}, {0, 3, 0}, {0, 0, 4}).solid_angle, 4 * pi<double> / 8, 1e-6);
}

TEST(SphereMap, LatitudeLongitudeHasMinusZInTheMiddleAndYOnTop) {
    EXPECT_NEAR(latitude_longitude_direction<float>({0.5f, 0.5f}).z, -1, 1e-6);
    EXPECT_NEAR(latitude_longitude_direction<float>({0.75f, 0.5f}).x, 1, 1e-6);
    EXPECT_NEAR(latitude_longitude_direction<float>({0.3f, 0}).y, 1, 1e-6);
}

TEST(SphereMap, EqualAreaHasZInTheMiddleAndYAtTheBottom) {
    EXPECT_NEAR(equal_area_direction<float>({0.5f, 0.5f}).z, 1, 1e-6);
    EXPECT_NEAR(equal_area_direction<float>({1, 0.5f}).x, 1, 1e-6);
    EXPECT_NEAR(equal_area_direction<float>({0.5f, 1}).y, 1, 1e-6);
    EXPECT_NEAR(equal_area_direction<float>({0, 0}).z, -1, 1e-6);
}

TEST(SphereMap, ADirectionSurvivesTheRoundTrip) {
    Uniforms uniforms;
    std::vector<Vector<float>> directions{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    for (int i = 0; i < 1000; ++i) directions.push_back(uniforms.direction());
    for (const Vector<float> w : directions) {
        ASSERT_LT(length(latitude_longitude_direction(latitude_longitude_point(w)) - w), 2e-6);
        ASSERT_LT(length(equal_area_direction(equal_area_point(w)) - w), 2e-6);
    }
}

TEST(SphereMap, StretchesAreaAsItSays) {
    EXPECT_GT(chi_square_of_warp(equal_area_direction<float>, [](Vector<float>) { return 0.25f / pi<float>; }),
              significance);
    EXPECT_GT(chi_square_of_warp(latitude_longitude_direction<float>,
                                 [](Vector<float> w) { return 1 / latitude_longitude_stretch(w); }, {{0, 1, 0}}),
              significance);
}

}  // namespace
}  // namespace glimt::test
