#include <glimt/bsdf/albedo_cache.h>
#include <glimt/bsdf/materials.h>

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

TEST(Materials, AreSortedByTheirLobes) {
    const std::vector<Material> list{{},
                                     {.surface = CoatedSurface{}},
                                     {.surface = ConductorSurface{.alpha = {0, 0.5f}}},
                                     {.surface = ConductorSurface{.alpha = {9e-4f, 9e-4f}}},
                                     {.surface = DielectricSurface{.alpha = {0.1f, 0.1f}}},
                                     {.surface = DielectricSurface{}},
                                     {.surface = DielectricSurface{.is_thin = true}},
                                     {.surface = CoatedSurface{.haze = {grey(0.5f)}}},
                                     {.surface = PrincipledSurface{}},
                                     {.surface = PrincipledSurface{.clearcoat = {grey(1.0f)}}},
                                     {.surface = HairSurface{}},
                                     {.surface = MixSurface{0, 1}},
                                     {.surface = InterfaceSurface{}},
                                     {.surface = DiffuseSurface{.reflectance = {}}}};
    const Materials tables = compile_materials(list);
    for (size_t type = 0, i = 0; type < bsdf_type_count; ++type) {
        if (static_cast<BsdfType>(type) == BsdfType::SubsurfaceExit) continue;
        EXPECT_EQ(static_cast<size_t>(tables.kinds.at(i++).type), type);
    }
}

TEST(Materials, AreClearIfShadowRaysMayCrossThem) {
    const PrincipledSurface wall{.metallic = {}, .roughness = {}, .transmission = {grey(1.0f)}};
    PrincipledSurface frosted = wall, solid = wall;
    frosted.roughness = {grey(0.1f)};
    solid.is_solid = true;
    const std::vector<Material> list{{.surface = InterfaceSurface{}},
                                     {.surface = wall},
                                     {.surface = DielectricSurface{.is_thin = true}},
                                     {.surface = DielectricSurface{.is_thin = true, .transparent_shadows = false}},
                                     {.surface = frosted},
                                     {.surface = solid},
                                     {.surface = MixSurface{4, 3}},
                                     {.surface = MixSurface{6, 1}}};
    const Materials tables = compile_materials(list);
    for (size_t i = 0; i < list.size(); ++i) EXPECT_EQ(tables.kinds[i].is_clear, i < 3 || i == 5 || i == 7) << i;
}

TEST(Materials, ShareASlotIfTheyDifferOnlyInColour) {
    const std::vector<Material> list{{.surface = CoatedSurface{}},
                                     {.surface = CoatedSurface{.reflectance = {grey(0.1f)}}},
                                     {.surface = CoatedSurface{.ior = 1.3f}},
                                     {.surface = CoatedSurface{}, .multiple_scattering = false}};
    const Materials tables = compile_materials(list);
    EXPECT_EQ(tables.records[1].slot, tables.records[0].slot);
    EXPECT_EQ(tables.coats.size(), 3U);
}

TEST(Materials, AnInteriorHasTheIndexThatItsSurfaceRefractsBy) {
    for (const float ior : {0.0f, 1.33f, 1e18f}) {
        const Materials tables = compile_materials(std::vector<Material>{{.surface = DielectricSurface{.ior = ior}}});
        EXPECT_EQ(tables.interiors[0].value_or(Interior{}).ior, tables.dielectrics[0].eta);
    }
}

TEST(AlbedoCache, InterpolatesWhatQuadratureGives) {
    AlbedoCache cache;
    for (int i = 0; i < 64; ++i) (void)cache.coated({}, true);
    const auto expect_near = [](const AlbedoCurve<float>& found, const AlbedoCurve<float>& exact) {
        for (const float cosine : {0.1f, 0.4f, 1.0f}) EXPECT_NEAR(at(found, cosine), at(exact, cosine), 0.006);
        EXPECT_NEAR(found.mean, exact.mean, 0.003);
    };
    for (const float ior : {0.7f, 1.07f, 1.47f, 2.4f}) {
        for (const Alpha& alpha : {Alpha{0.011f, 0.011f}, Alpha{0.13f, 0.13f}, Alpha{0.83f, 0.83f}}) {
            const DielectricSurface glass{.ior = ior, .alpha = alpha};
            expect_near(cache.dielectric(glass, true)[0].near_loss, make_dielectric(glass, true)[0].near_loss);
            expect_near(cache.dielectric(glass, true)[0].far_loss, make_dielectric(glass, true)[0].far_loss);
            const ConductorSurface metal{.alpha = {alpha.u, 0.3f}};
            expect_near(cache.conductor(metal, true).loss, make_conductor(metal, true).loss);
            for (const bool conserves : {false, true}) {
                const CoatedSurface coat{.ior = ior, .alpha = alpha, .optical_depth = {grey(0.01f)}};
                const Coated<float> found = cache.coated(coat, conserves), exact = make_coated(coat, conserves);
                expect_near(found.transmittance, exact.transmittance);
                EXPECT_NEAR(found.inner_reflectance, exact.inner_reflectance, 0.006);
            }
        }
    }
}

}  // namespace
}  // namespace glimt::test
