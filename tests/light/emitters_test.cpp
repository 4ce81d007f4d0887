#include "light/rig.h"

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

/// Around the ceiling shapes: almost touching, near, to the side, far enough to be sampled by area, and edge on.
constexpr std::array<Point<float>, 6> viewpoints{
    {{0.1f, -0.2f, 0.99f}, {0, 0, 0}, {2.5f, 0.7f, 0.3f}, {4, -6, -15}, {30, 20, -60}, {9, 1, 0.7f}}};

/// A cap that just holds a ball.
Cap cap_around(Point<float> center, float radius, Point<float> from) {
    const float sine = radius / length(center - from);
    return sine < 1 ? Cap{center - from, std::asin(sine)} : Cap{};
}

/// Lambert's formula for a polygon of radiance 1 over a surface that faces +z.
double polygon_irradiance(const Mesh& mesh, Point<float> from) {
    double sum = 0;
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
        const Vector<double> a = cast<double>(mesh.positions[i]) - cast<double>(from);
        const Vector<double> b = cast<double>(mesh.positions[(i + 1) % mesh.positions.size()]) - cast<double>(from);
        sum += std::atan2(length(cross(a, b)), dot(a, b)) * normalize(cross(a, b)).z;
    }
    return abs(sum) / 2;
}

TEST(FlatEmitter, SampledDirectionsFollowThePdf) {
    for (const Mesh& mesh : {ceiling_square(), ceiling_triangle()}) {
        const Rig rig = emissive(mesh);
        for (const Point<float> from : viewpoints) {
            Cap cap = cap_around({0, 0, 1}, 1.5f, from);
            cap.splits = from == viewpoints.back() ? 6 : 4;
            EXPECT_GT(chi_square_of_emitters(rig, from, cap), significance) << from.x;
        }
    }
}

TEST(FlatEmitter, IsSampledBySolidAngleWhenNearAndByAreaWhenFar) {
    for (const Mesh& mesh : {ceiling_square(), ceiling_triangle()}) {
        const FlatEmitter<float> emitter = emissive(mesh).lights.emitters.flats.at(0);
        EXPECT_TRUE(view_from(emitter, viewpoints[2]).by_solid_angle);
        EXPECT_FALSE(view_from(emitter, viewpoints[3]).by_solid_angle);
    }
}

TEST(FlatEmitter, GivesLambertsIrradiance) {
    for (const Mesh& mesh : {ceiling_square(), ceiling_triangle()}) {
        for (const Point<float> from : viewpoints) {
            EXPECT_NEAR(irradiance(emissive(mesh), from) / polygon_irradiance(mesh, from), 1, 1e-3) << from.x;
        }
    }
}

TEST(FlatEmitter, ShinesFromItsFrontAtAnyScaleAndWhenMirrored) {
    const double expected = 4 * std::sqrt(0.5) * std::atan(std::sqrt(0.5));
    for (const Vector<double> factors : {Vector<double>{-1, 1, 1}, {1e-6, 1e-6, 1e-6}, {1e9, 1e9, 1e9}}) {
        const Rig rig = emissive(ceiling_square(), {{}, scaling(factors)});
        EXPECT_NEAR(irradiance(rig, {}), expected, 1e-3);
        EXPECT_EQ(irradiance(rig, {0, 0, static_cast<float>(2 * factors.z)}, {0, 0, -1}), 0);
    }
}

TEST(FlatEmitter, TwoSidedShinesBehindToo) {
    for (const Mesh& mesh : {ceiling_square(), ceiling_triangle()}) {
        const Rig rig = emissive(mesh, {}, {.emission = {grey(1.0f)}, .emits_on_both_sides = true});
        EXPECT_NEAR(irradiance(rig, {0.5f, 0, 2}, {0, 0, -1}), polygon_irradiance(mesh, {0.5f, 0, 0}), 1e-3);
        EXPECT_GT(chi_square_of_emitters(rig, {0.5f, 0, 2}), significance);
    }
}

TEST(FlatEmitter, TexturedHasTheRadianceOfThePointSampled) {
    Mesh mesh = ceiling_triangle();
    for (const Point<float> p : mesh.positions) mesh.uvs.push_back({0.5f + p.x / 4, 0.5f + p.y / 4});
    // Between the texels' centres, this is 3 + x + 2y.
    Scene scene{.textures = {ImageTexture{std::make_shared<Image>(Image{2, 2, 1, std::vector<float>{4, 6, 0, 2}})}}};
    add_emissive(scene, mesh, {}, {.emission = {grey(0.5f), 0}});
    const Rig rig = rig_of(scene);
    Uniforms uniforms;
    for (const Point<float> from : viewpoints) {
        const LightSample<float> s = light_at(rig, from, uniforms.in_square());
        const Point<float> p = from + s.direction * ((1 - from.z) / s.direction.z);
        EXPECT_NEAR(s.weight.r * s.pdf, 0.5 * (3 + p.x + 2 * p.y), 1e-3);
    }
    EXPECT_GT(chi_square_of_emitters(rig, {}), significance);
}

TEST(FlatEmitter, ShadowSpanEndsJustShortOfTheLight) {
    Uniforms uniforms;
    for (const Mesh& mesh : {ceiling_square(), ceiling_triangle()}) {
        for (const double away : {0.0, 300.0}) {
            const Frame<double> placement{{away, away, -away}, rotation_degrees(Vector<double>{1, 2, 3}, 40)};
            const Rig rig = emissive(mesh, placement);
            for (size_t i = 0; i < 3000; ++i) {
                const Point<float> from =
                    cast<float>(to_world(placement, cast<double>(viewpoints[i % viewpoints.size()])));
                const LightSample<float> s = light_at(rig, from, uniforms.in_square());
                const Point<double> end = to_local(placement, cast<double>(from) + cast<double>(s.span));
                ASSERT_LT(end.z, 1);
                ASSERT_GT(end.z, 1 - 1e-5 * (1 + away + length(s.span)));
                ASSERT_LT(max(abs(end.x), abs(end.y)), 1.002);
            }
        }
    }
}

TEST(FlatEmitter, TwoFacesMergeOnlyIfTheyAreARectangle) {
    const auto count = [](const Mesh& mesh, const Basis<double>& axes = {}) {
        return emissive(mesh, {{}, axes}).lights.emitters.flats.size();
    };
    const auto with_corner = [](Point<float> p) {
        Mesh mesh = ceiling_square();
        mesh.positions[3] = p;
        return mesh;
    };
    Mesh flipped = ceiling_square(), doubled = flipped, overlapping = flipped;
    flipped.triangles[1] = {0, 3, 2};
    doubled.triangles[1] = doubled.triangles[0];
    overlapping.triangles[1] = {0, 1, 3};
    EXPECT_EQ(count(ceiling_square(), rotation_degrees(Vector<double>{1, 2, 3}, 40) * scaling<double>({5, 1, 1})), 1U);
    EXPECT_EQ(count(ceiling_square(), {.y = {0.01, 1, 0}}), 2U) << "sheared";
    for (const Mesh& mesh : {with_corner({1.01f, -1, 1}), with_corner({1, -1, 1.01f}), flipped, doubled, overlapping}) {
        EXPECT_EQ(count(mesh), 2U);
    }
}

TEST(FlatEmitter, AFaceWithoutAreaIsLeftOut) {
    const Rig rig = emissive(polygon_mesh({{0, 0, 1}, {0, 1, 1}, {0, 2, 1}, {1, 0, 1}}));
    EXPECT_EQ(rig.lights.emitters.flat_of_face, (std::vector<uint32_t>{none, 0}));
    EXPECT_EQ(emitter_pdf<float>(rig.lights, 0, 0, {}, 1), 0);
}

constexpr std::array sphere_heights{0.51f, 2.0f, 500.0f};

TEST(SphereEmitter, SampledDirectionsFollowThePdf) {
    for (const float height : sphere_heights) {
        const Point<float> center{0.6f * height, 0, 0.8f * height};
        const Rig rig = emissive(ExactSphere{0.5}, {cast<double>(center)});
        EXPECT_GT(chi_square_of_emitters(rig, {}, cap_around(center, 0.505f, {})), significance) << height;
    }
}

TEST(SphereEmitter, GivesPiTimesTheSquaredSineOfItsHalfAngle) {
    for (const float height : sphere_heights) {
        const Rig rig = emissive(ExactSphere{0.5}, {{0, 0, height}});
        EXPECT_NEAR(irradiance(rig, {}) / (pi<double> * square(0.5 / height)), 1, 1e-4) << height;
    }
}

TEST(SphereEmitter, ShadowSpanEndsJustShortOfTheNearSide) {
    Uniforms uniforms;
    for (const float height : sphere_heights) {
        const Vector<double> center{0, 0, height};
        const Rig rig = emissive(ExactSphere{0.5}, {as<Point>(center)});
        for (int i = 0; i < 1000; ++i) {
            const Vector<double> span = cast<double>(light_at(rig, {}, uniforms.in_square()).span);
            ASSERT_GT(length(span - center), 0.5);
            ASSERT_LT(length(span - center), 0.5 + 1e-5 * height);
            ASSERT_LT(dot(span - center, span), 0);
        }
    }
}

TEST(SphereEmitter, IsLeftToTheBsdfFromInside) {
    const Rig rig = emissive(ExactSphere{});
    EXPECT_EQ(light_at(rig, {0.5f, 0, 0}).weight.r, 0);
    EXPECT_EQ(emitter_pdf<float>(rig.lights, 0, none, {0.5f, 0, 0}, 1), 0);
}

TEST(Punctual, FallsOffWithTheSquareOfDistance) {
    const Rig rig = rig_of(Light{.source = PointLight{{3, 0, 4}, grey(50.0f)}});
    const LightSample<float> s = light_at(rig, {});
    EXPECT_FLOAT_EQ(s.weight.r, 2);
    EXPECT_FLOAT_EQ(s.direction.z, 0.8f);
    EXPECT_EQ(s.pdf, infinity<float>);
    EXPECT_LT(length(s.span), 5);
    EXPECT_GT(s.span.z, 4 - 1e-4);
    EXPECT_EQ(light_at(rig, {3, 0, 4}).weight.r, 0);
}

TEST(Punctual, ASpotFadesBySmoothstepInTheCosine) {
    const auto cosine = [](double degrees) { return std::cos(degrees * pi<double> / 180); };
    for (const auto [inner, outer] : {std::array{20.0, 40.0}, {0.01, 0.02}, {100.0, 140.0}, {30.0, 30.0}}) {
        const Rig rig = rig_of(Light{.source = SpotLight{{}, {0, 0, 1}, grey(1.0f), inner, outer}});
        for (const double degrees : {0.0, 0.99 * inner, 0.3 * inner + 0.71 * outer, 1.01 * outer}) {
            const double x = clamp((cosine(degrees) - cosine(outer)) / (cosine(inner) - cosine(outer)), 0, 1);
            const Point<float> from = cast<float>(Point<double>{cosine(90 - degrees), 0, cosine(degrees)});
            EXPECT_NEAR(light_at(rig, from).weight.r, x * x * (3 - 2 * x), 1e-4) << degrees;
        }
    }
}

}  // namespace
}  // namespace glimt::test
