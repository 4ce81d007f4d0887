#include <glimt/base/error.h>
#include <glimt/bsdf/interiors.h>
#include <glimt/bsdf/materials.h>

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

uint32_t inside(std::initializer_list<uint32_t> ids) {
    uint32_t stack = 0;
    for (const uint32_t id : ids) stack = entering(stack, id);
    return stack;
}

TEST(Interiors, TheSolidEnteredLastCounts) {
    EXPECT_EQ(innermost(inside({})), 0U);
    EXPECT_EQ(innermost(inside({5, interior_limit})), interior_limit);
    EXPECT_EQ(innermost(leaving(inside({5, interior_limit}), interior_limit)), 5U);
}

TEST(Interiors, AHigherPriorityPrevailsWhicheverWasEnteredLast) {
    const std::vector<float> priorities{-infinity<float>, 0, 1, 0};
    EXPECT_EQ(prevailing(inside({}), priorities), 0U);
    EXPECT_EQ(prevailing(inside({1, 3}), priorities), 3U);
    EXPECT_EQ(prevailing(inside({1, 2}), priorities), 2U);
    EXPECT_EQ(prevailing(inside({2, 1, 3}), priorities), 2U);
}

TEST(Interiors, LeavingTakesOutTheInnermostEntryOfThatSolid) {
    EXPECT_EQ(leaving(inside({1, 2, 3}), 1U), inside({2, 3}));
    EXPECT_EQ(leaving(inside({1, 2, 3}), 2U), inside({1, 3}));
    EXPECT_EQ(leaving(inside({1, 2, 1}), 1U), inside({1, 2}));
    EXPECT_EQ(leaving(inside({1, 2, 3}), 4U), inside({1, 2, 3}));
}

TEST(Interiors, AFullStackForgetsItsOutermostSolid) { EXPECT_EQ(inside({interior_limit, 2, 3, 4}), inside({2, 3, 4})); }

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
                                     {.surface = MixSurface{0, 1}},
                                     {.surface = InterfaceSurface{}},
                                     {.surface = DiffuseSurface{.reflectance = {}}}};
    const Materials tables = compile_materials(list);
    for (size_t i = 0; i < lobes_count; ++i) EXPECT_EQ(static_cast<size_t>(tables.kinds[i].lobes), i);
}

TEST(Materials, AreClearIfLightMayGoStraightThrough) {
    const PrincipledSurface wall{.metallic = {}, .roughness = {}, .transmission = {grey(1.0f)}};
    PrincipledSurface frosted = wall, solid = wall;
    frosted.roughness = {grey(0.1f)};
    solid.is_solid = true;
    const std::vector<Material> list{{.surface = InterfaceSurface{}},
                                     {.surface = wall},
                                     {.surface = DielectricSurface{.is_thin = true}},
                                     {.surface = DielectricSurface{.is_thin = true}, .conserves_energy = false},
                                     {.surface = frosted},
                                     {.surface = solid},
                                     {.surface = MixSurface{4, 5}},
                                     {.surface = MixSurface{6, 1}}};
    const Materials tables = compile_materials(list);
    for (size_t i = 0; i < list.size(); ++i) EXPECT_EQ(tables.kinds[i].is_clear, i < 3 || i == 7) << i;
}

TEST(Materials, ShareASlotIfTheyDifferOnlyInColour) {
    const std::vector<Material> list{{.surface = CoatedSurface{}},
                                     {.surface = CoatedSurface{.reflectance = {grey(0.1f)}}},
                                     {.surface = CoatedSurface{.ior = 1.3f}},
                                     {.surface = CoatedSurface{}, .conserves_energy = false}};
    const Materials tables = compile_materials(list);
    EXPECT_EQ(tables.records[1].slot, tables.records[0].slot);
    EXPECT_EQ(tables.coats.size(), 3U);
}

TEST(Materials, AnInteriorHasTheIndexThatItsSurfaceRefractsBy) {
    for (const float ior : {0.0f, 1.33f, 1e18f}) {
        const Materials tables = compile_materials(std::vector<Material>{{.surface = DielectricSurface{.ior = ior}}});
        EXPECT_EQ(tables.interior_iors[tables.records[0].interior], tables.dielectrics[0].eta);
    }
}

TEST(Materials, MoreInteriorsThanIdsAreRefused) {
    std::vector<Material> list(interior_limit);
    for (size_t i = 0; i < list.size(); ++i)
        list[i].surface = DielectricSurface{.ior = 2 + static_cast<float>(i) / 1024};
    EXPECT_EQ(compile_materials(list).records.back().interior, interior_limit);
    list.push_back({.surface = DielectricSurface{}});
    EXPECT_THROW((void)compile_materials(list), Error);
}

}  // namespace
}  // namespace glimt::test
