#include <glimt/scene/quadric.h>

#include "light/rig.h"

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

const Material two_sided{.emission = {grey(1.0f)}, .emits_on_both_sides = true};

Rig reversed(Rig rig) {
    rig.scene.objects[0].reversed = true;
    return rig_of(std::move(rig.scene));
}

/// Sums `emitter_pdf` over a ray's crossings with the first shape: on its outside, or on both sides.
float pdf_of_crossings(const Rig& rig, Point<float> from, Vector<float> w, bool both_sides) {
    const Quadric quadric = quadric_of(rig.scene.shapes[0]).value_or(Quadric{});
    const Ray<double> ray =
        to_world(inverse(rig.parts[0].placement).value_or(Frame<double>{}), cast<double>(Ray<float>{from, w}));
    const auto [entry, exit] = crossings(quadric, ray);
    const auto density = [&](double t) {
        if (!(t > 0 && t < infinity<double> && is_kept(quadric, at(ray, t)))) return 0.0f;
        if (!both_sides && dot(normal_at(quadric, at(ray, t)), ray.direction) > 0) return 0.0f;
        return emitter_pdf<float>(rig.lights, 0, none, from, static_cast<float>(t));
    };
    return density(entry) + (exit > entry ? density(exit) : 0);
}

TEST(QuadricEmitter, SampledDirectionsFollowThePdf) {
    const Frame<double> stretched{{}, rotation_degrees(Vector<double>{1, 2, 0}, 50) * scaling<double>({1, -0.6, 1.2})};
    const std::array<Shape, 3> shapes{ExactDisk{1, 0.3, 0.2, 250}, ExactCylinder{0.8, -0.5, 0.7, 280},
                                      ExactSphere{1, -0.7, 0.8, 300}};
    for (const Shape& shape : shapes) {
        for (const bool both_sides : {false, true}) {
            const Rig rig = both_sides ? emissive(shape, stretched, two_sided) : emissive(shape, stretched);
            for (const Point<float> from : {Point<float>{2, -1, 1.5f}, {0.1f, 0.1f, -0.1f}}) {
                const Cap cap{-as<Vector>(from), from.x > 1 ? 0.6 : pi<double>, 3};
                const auto pdf = [&](Vector<float> w) { return pdf_of_crossings(rig, from, w, both_sides); };
                EXPECT_GT(chi_square_of_light(rig, from, pdf, cap), significance)
                    << shape.index() << " " << both_sides << " " << from.x;
            }
        }
    }
}

TEST(QuadricEmitter, ADiskGivesPiTimesTheSquaredSineOfItsHalfAngle) {
    const auto up_to = [](double radius) { return pi<double> * square(radius) / (square(radius) + 4); };
    const Rig rig = emissive(ExactDisk{1.5, 0.5, -2, 90});
    EXPECT_NEAR(irradiance(rig, {}, {0, 0, -1}), (up_to(1.5) - up_to(0.5)) / 4, 1e-4);
    EXPECT_EQ(irradiance(rig, {0, 0, -4}), 0);
    EXPECT_NEAR(irradiance(reversed(rig), {0, 0, -4}), (up_to(1.5) - up_to(0.5)) / 4, 1e-4);
}

TEST(QuadricEmitter, FromAfarGivesItsOutlinesAreaOverTheSquaredDistance) {
    const auto outline = [](const Rig& rig) { return irradiance(rig, {3000, 0, 0}, {-1, 0, 0}) * square(3000.0); };
    EXPECT_NEAR(outline(emissive(ExactCylinder{0.5, 1, 4})), 3, 5e-3);
    EXPECT_NEAR(outline(emissive(ExactCylinder{0.5, 1, 4, 30})), 0.75, 5e-3);
    EXPECT_NEAR(outline(emissive(ExactSphere{}, {{}, scaling<double>({1, 2, 0.25})})), pi<double> / 2, 5e-3);
    EXPECT_NEAR(outline(emissive(ExactSphere{1, 0})), pi<double> / 2, 5e-3);
}

TEST(QuadricEmitter, TheInsideOfATubeGivesAllButItsOpening) {
    EXPECT_NEAR(irradiance(reversed(emissive(ExactCylinder{1, 0, 2})), {}), pi<double> * (1 - 1.0 / 5), 2e-3);
}

TEST(QuadricEmitter, ShadowSpanEndsJustShortOfTheSurface) {
    const Point<float> center{30, 0, 4};
    const Rig rig = emissive(ExactCylinder{0.5}, {cast<double>(center)}, two_sided);
    Uniforms uniforms;
    for (int i = 0; i < 1000; ++i) {
        const Vector<double> span = cast<double>(light_at(rig, {}, uniforms.in_square()).span);
        const Vector<double> outward{span.x - 30, span.y, 0};
        ASSERT_NEAR(length(outward), 0.5, 1e-4);
        ASSERT_EQ(length(outward) > 0.5, dot(outward, span) < 0);
    }
}

/// Its left half, or its lower half, is white and the rest black.
ImageTexture half_white(bool left) {
    constexpr int side = 256;
    std::vector<float> values(size_t{side} * side);
    for (int i = 0; i < side * side; ++i) {
        const bool is_white = left ? i % side < side / 2 : i / side >= side / 2;
        values[i] = is_white ? 1 : 0;
    }
    return {.image = std::make_shared<Image>(Image{side, side, 1, std::move(values)}),
            .wrap_u = ImageTexture::Wrap::Clamp,
            .wrap_v = ImageTexture::Wrap::Clamp};
}

Rig textured(Shape shape, const Material& material, bool left = true) {
    Scene scene{.textures = {half_white(left)}};
    add_emissive(scene, std::move(shape), {}, material);
    return rig_of(std::move(scene));
}

TEST(QuadricEmitter, TexturesFollowUAndV) {
    const Material material{.emission = {grey(1.0f), 0}};
    const auto outline = [&](Shape shape, bool left, Vector<float> side) {
        return irradiance(textured(std::move(shape), material, left), as<Point>(side * 3000.0f), -side) * 9e6;
    };
    EXPECT_NEAR(outline(ExactSphere{}, true, {0, 1, 0}), pi<double>, 0.01);
    EXPECT_NEAR(outline(ExactSphere{}, true, {0, -1, 0}), 0, 0.01);
    EXPECT_NEAR(outline(ExactSphere{}, false, {0, 0, -1}), pi<double>, 0.01);
    EXPECT_NEAR(outline(ExactDisk{}, false, {0, 0, 1}), pi<double> * 0.75, 0.01);
    EXPECT_NEAR(outline(ExactCylinder{}, false, {1, 0, 0}), 2, 0.01);
}

TEST(Emitters, AMaskDimsTheLightThatIsSampled) {
    Mesh square = ceiling_square();
    square.uvs = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
    const double whole = 4 * std::sqrt(0.5) * std::atan(std::sqrt(0.5));
    const ShaderParam white{grey(1.0f)};
    EXPECT_NEAR(irradiance(textured(square, {.emission = white, .opacity = {grey(0.25f)}}), {}), whole / 4, 1e-3);
    EXPECT_NEAR(irradiance(textured(square, {.emission = white, .opacity = {grey(1.0f), 0}}), {}), whole / 2, 2e-3);
    EXPECT_TRUE(textured(square, {.emission = white, .opacity = {}}).lights.sets.empty());
}

TEST(Emitters, ATextureMayLieOnAnotherSetOfCoordinates) {
    Mesh square = ceiling_square();
    square.uvs.assign(4, {0.9f, 0.9f});
    square.more_uvs = {{{0, 0}, {0, 1}, {1, 1}, {1, 0}}};
    ImageTexture texture = half_white(true);
    texture.mapping.uv_set = 1;
    Scene scene{.textures = {texture}};
    add_emissive(scene, square, {{}, scaling<double>({-1, 1, 1})}, {.emission = {grey(1.0f), 0}});
    const Rig rig = rig_of(std::move(scene));
    Uniforms uniforms;
    for (int i = 0; i < 200; ++i) {
        const LightSample<float> s = light_at(rig, {}, uniforms.in_square(), 0, i % 2);
        if (abs(s.span.x) > 0.01f) {
            ASSERT_EQ(s.weight.r > 0, s.span.x > 0);
        }
    }
}

TEST(Emitters, AnUnseenOneGivesAllItsLightAndSharesNoneWithTheBsdf) {
    const Material unseen{.emission = {grey(1.0f)}, .opacity = {}, .emits_unseen = true};
    const Rig square = emissive(ceiling_square(), {}, unseen), ball = emissive(ExactSphere{}, {{0, 0, 2}}, unseen);
    EXPECT_NEAR(irradiance(square, {}), 4 * std::sqrt(0.5) * std::atan(std::sqrt(0.5)), 1e-3);
    EXPECT_NEAR(irradiance(ball, {}), pi<double> / 4, 1e-3);
    for (const Rig* rig : {&square, &ball}) EXPECT_EQ(light_at(*rig, {}, {0.3f, 0.6f}).pdf, infinity<float>);
}

TEST(Emitters, TrianglesArePickedByTheirTexturesBrightness) {
    // Seven lie wholly in the white, one has three quarters of its area there, and one lies in the black.
    Mesh mesh;
    for (const float u : {0.0f, 0.6f, -1.0f, -1.0f, -1.0f, -1.0f, -1.0f, -1.0f, -1.0f}) {
        const auto first = static_cast<uint32_t>(mesh.positions.size());
        const auto x = static_cast<float>(first) / 3 - 4;
        mesh.positions.insert(mesh.positions.end(), {{x, 0, 2}, {x, 1, 2}, {x + 1, 0, 2}});
        mesh.uvs.insert(mesh.uvs.end(), {{u, 0}, {u, 1}, {u + 1, 0}});
        mesh.triangles.push_back({first, first + 1, first + 2});
    }
    const Rig rig = textured(mesh, {.emission = {grey(1.0f), 0}});
    const Emitters& emitters = rig.lights.emitters;
    EXPECT_EQ(emitters.flat_of_face, (std::vector<uint32_t>{0, none, 1, 2, 3, 4, 5, 6, 7}));
    EXPECT_NEAR(emitters.flats[0].radiance.r / emitters.flats[1].radiance.r, 0.75, 1e-2);
    EXPECT_GT(chi_square_of_emitters(rig, {}, {{0, 0, 1}, 1.3, 4}), significance);
}

}  // namespace
}  // namespace glimt::test
