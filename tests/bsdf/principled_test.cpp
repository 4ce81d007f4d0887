// The meanings that glTF gives its parameters, and roughness from textures.

#include "bsdf/specimens.h"

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

Specimen specimen_of(const PrincipledSurface& surface) {
    return {"", principled_bsdf(compile_materials(std::vector<Material>{{.surface = surface}}), 0)};
}

double schlick(double f0, double cosine) { return f0 + (1 - f0) * std::pow(1 - cosine, 5); }

TEST(Principled, AMetalIsTheConductorOfItsColour) {
    const Specimen metal = specimen_of({.base_color = {orange}, .roughness = flat(0.6f)});
    const Specimen conductor{"", with_color(make_conductor({.alpha = {0.36f, 0.36f}}, true), orange)};
    for (const float cosine : {0.9f, 0.5f, 0.1f}) {
        const Rgb<float> expected = value_of(conductor, view_at(0.7f), view_at(cosine, 3)).value;
        const Rgb<float> value = value_of(metal, view_at(0.7f), view_at(cosine, 3)).value;
        EXPECT_NEAR(value.r / expected.r, 1, 0.01);
        EXPECT_NEAR(value.b / expected.b, 1, 0.01);
    }
}

TEST(Principled, SpecularScalesTheFilmAtEveryAngleAndItsColourHeadOn) {
    const Specimen film = specimen_of({.base_color = {},
                                       .metallic = {},
                                       .roughness = {},
                                       .ior = 2,
                                       .specular = flat(0.5f),
                                       .specular_color = {{20, 1, 0}}});
    for (const float cosine : {1.0f, 0.3f}) {
        const Rgb<double> albedo = albedo_of(film, view_at(cosine));
        EXPECT_NEAR(albedo.r, 0.5, 1e-5);
        EXPECT_NEAR(albedo.g, 0.5 * schlick(1.0 / 9, cosine), 1e-5);
        EXPECT_NEAR(albedo.b, 0.5 * schlick(0, cosine), 1e-5);
    }
}

TEST(Principled, WithoutSpecularItIsLambertian) {
    const Specimen matte = specimen_of({.base_color = {orange}, .metallic = {}, .specular = {}});
    EXPECT_NEAR(value_of(matte, view_at(0.2f), view_at(0.8f, 3)).value.g, 0.5 * 0.8 / pi<double>, 1e-6);
}

TEST(Principled, ASmoothThinWallPassesItsColourStraightThrough) {
    const Specimen wall = specimen_of({.base_color = {orange},
                                       .metallic = flat(0.25f),
                                       .roughness = {},
                                       .transmission = flat(0.5f),
                                       .clearcoat = flat(1)});
    const Vector<float> wo = view_at(0.5f);
    const double expected = 0.5 * 0.75 * 0.5 * square(1 - schlick(0.04, 0.5));
    EXPECT_NEAR(smooth_lobes(std::get<Layered<float>>(wall.bsdf), wo).transmitted.g, expected, 1e-5);
    constexpr int count = 4181;
    double sum = 0;
    for (int i = 0; i < count; ++i) {
        const BsdfSample<float> s = sample_of(wall, wo, even_point(i, count));
        ASSERT_EQ(has(s, lobe_flag::transparent), length(s.wi + wo) < 1e-6f);
        if (has(s, lobe_flag::transparent)) sum += s.weight.g / count;
    }
    EXPECT_NEAR(sum, expected, 1e-3);
}

TEST(Principled, ASolidRefractsBySnellAndTakesItsSpecularColour) {
    const Specimen solid = specimen_of({.base_color = {orange},
                                        .metallic = {},
                                        .roughness = {},
                                        .specular_color = {{0, 0, 2}},
                                        .transmission = flat(1),
                                        .is_solid = true});
    EXPECT_NEAR(sample_of(solid, view_at(0.5f), {0.5f, 0.5f, 0.5f}).wi.x * 1.5, -view_at(0.5f).x, 1e-6);
    const Rgb<double> albedo = albedo_of(solid, view_at(1));
    EXPECT_NEAR(albedo.r, 0.92 * 0.9, 2e-3);
    EXPECT_NEAR(albedo.b, 0.08 + 0.92 * 0.1, 2e-3);
}

TEST(Principled, ASolidsReflectionColourTintsItsReflectionAlone) {
    const Specimen solid = specimen_of(
        {.metallic = {}, .roughness = {}, .transmission = flat(1), .is_solid = true, .reflection_color = {orange}});
    // At Brewster's angle only the perpendicular polarisation is reflected.
    const Vector<float> wo = view_at(1 / std::sqrt(3.25f));
    const double reflectance = 0.5 * square(1.25 / 3.25);
    const SmoothLobes<float> lobes = smooth_lobes(std::get<Layered<float>>(solid.bsdf), wo);
    EXPECT_NEAR(lobes.reflected.b, 0.1 * reflectance, 1e-6);
    EXPECT_NEAR(lobes.transmitted.b, 1 - reflectance, 1e-6);
    EXPECT_NEAR(albedo_of(solid, wo).g, 0.5 * reflectance + 1 - reflectance, 2e-3);
}

TEST(Principled, AClearcoatMirrorsAboutItsOwnNormal) {
    Specimen lacquer = specimen_of({.base_color = {}, .metallic = {}, .specular = {}, .clearcoat = flat(0.5f)});
    std::get<Layered<float>>(lacquer.bsdf).coat.normal = {0.28f, 0, 0.96f};
    const BsdfSample<float> s = sample_of(lacquer, {0, 0, 1}, {0.5f, 0.5f, 0.5f});
    EXPECT_NEAR(s.wi.x, 2 * 0.28 * 0.96, 1e-6);
    EXPECT_NEAR(s.weight.r, 0.5 * schlick(0.04, 0.96), 2e-5);
}

TEST(Principled, ASmoothClearcoatCostsAWhiteSurfaceUnderTwoPercent) {
    for (const float roughness : {0.15f, 0.4f, 1.0f}) {
        const Specimen lacquer = specimen_of({.metallic = {}, .roughness = flat(roughness), .clearcoat = flat(1)});
        for (const float cosine : {1.0f, 0.4f, 0.15f, 0.03f})
            EXPECT_NEAR(albedo_of(lacquer, view_at(cosine)).r, 1, 0.02);
    }
}

TEST(Principled, SheenIsTheCharlieLobe) {
    const Specimen cloth = specimen_of(
        {.base_color = {}, .metallic = {}, .specular = {}, .sheen_color = {orange}, .sheen_roughness = flat(1)});
    // At a cosine of 0.5 and alpha 1, in the viewer's own direction.
    const double lambda = std::exp(21.5473 / (1 + 3.82987 * std::pow(0.5, 0.19823)) - 1.9776 * 0.5 - 4.32054);
    const double expected = 0.9 * 3 * std::sqrt(0.75) / (2 * pi<double>) / (4 * 0.5 * (1 + 2 * lambda));
    EXPECT_NEAR(value_of(cloth, view_at(0.5f), view_at(0.5f)).value.r, expected, 1e-4 * expected);
}

TEST(Principled, AnisotropyWidensTheLobeAlongItsDirection) {
    const Specimen brushed = specimen_of({.roughness = flat(0.5f), .anisotropy = 0.5f});
    const Ggx<float> ggx = std::get<Layered<float>>(brushed.bsdf).base.ggx;
    EXPECT_TRUE(ggx.x == 0.25f + 0.75f * 0.25f && ggx.y == 0.25f);
    for (const float cosine : {1.0f, 0.5f, 0.1f}) {
        for (const float azimuth : {0.0f, 0.8f, 1.57f})
            EXPECT_NEAR(albedo_of(brushed, view_at(cosine, azimuth)).r, 1, 0.02);
    }
}

TEST(ThinDielectric, SumsTheBouncesBetweenItsFaces) {
    const ThinDielectric<float> pane{orange, 2};
    EXPECT_NEAR(smooth_lobes(pane, view_at(1)).transmitted.g, 0.5 * 0.8, 1e-6);  // (1 - R) / (1 + R) for R = 1 / 9.
    EXPECT_EQ(sample(pane, view_at(1), {0, 0, 0.199f}).wi.z, 1);
    EXPECT_TRUE(has(sample(pane, view_at(1), {0, 0, 0.201f}), lobe_flag::transparent));
}

TEST(Ladder, ATexturedRoughnessActsAsAConstantOfItsValue) {
    constexpr Alpha textured{1, 1, 0, 0, Alpha::Remap::Square};
    const Materials tables = compile_materials(std::vector<Material>{{.surface = ConductorSurface{.alpha = textured}},
                                                                     {.surface = DielectricSurface{.alpha = textured}},
                                                                     {.surface = CoatedSurface{.alpha = textured}}});
    for (const float roughness : {0.0f, 0.2f, 0.47f, 0.91f}) {
        const auto param = [&](const ParamRecord<float>& p) {
            return p.texture == none ? p.value : p.value * roughness;
        };
        const auto at = [&](const auto& table, size_t index, uint32_t side = 0, uint32_t stride = 1) {
            const MaterialRecord<float>& material = tables.records[index];
            return tabled_at<float>(tables, table, material.slot + side, material.variation, param, stride);
        };
        const auto expect_alike = [&](const AnyBsdf& varied, const AnyBsdf& constant) {
            for (const float cosine : {0.9f, 0.3f, -0.6f}) {
                const float expected = value_of({"", constant}, view_at(0.5f), view_at(cosine, 3)).value.r;
                EXPECT_NEAR(value_of({"", varied}, view_at(0.5f), view_at(cosine, 3)).value.r, expected,
                            0.01 * expected + 2e-4)
                    << roughness;
            }
        };
        const Alpha alpha{square(roughness), square(roughness)};
        expect_alike(with_color(at(tables.conductors, 0), white),
                     with_color(make_conductor({.alpha = alpha}, true), white));
        expect_alike(at(tables.dielectrics, 1, 1, 2), make_dielectric({.alpha = alpha}, true)[1]);
        expect_alike(with_color(at(tables.coats, 2), orange), with_color(make_coated({.alpha = alpha}, true), orange));
    }
}

}  // namespace
}  // namespace glimt::test
