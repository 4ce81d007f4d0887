#include <glimt/accel/bvh/flat_list.h>
#include <glimt/accel/bvh/tree.h>
#include <glimt/base/error.h>
#include <glimt/inspect/hard_rays.h>

#include "accel/rig.h"

#include <gtest/gtest.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>

namespace glimt::test {
namespace {

/// Triangles of every size from specks to splinters that cross the unit cube, which spatial splits must cut.
Mesh splinters(uint32_t count, Pcg32& random) {
    Mesh mesh;
    for (uint32_t i = 0; i < count; ++i) {
        const Point<double> a = as<Point>(any_direction(random) * next_uniform<double>(random));
        const double size = power(1e-3, sqrt(next_uniform<double>(random)));
        for (const Point<double> p : {a, a + any_direction(random) * (2 * size), a + any_direction(random) * 0.02}) {
            mesh.positions.push_back(cast<float>(p));
        }
        mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
    }
    return mesh;
}

/// Every instruction set must name the oracle's primitive, at the oracle's distance to the bit.
void expect_the_oracles_hits(const Primitives& primitives, size_t rays_of_each_kind, HitRules rules = {}) {
    std::vector<Query<float>> queries;
    for (const RaySet& set : hard_rays(primitives, rays_of_each_kind)) {
        if (set.name != "grazing") queries.insert(queries.end(), set.queries.begin(), set.queries.end());
    }
    const std::vector<Hit<float>> first_hits = ask(brute_force, primitives, queries, rules).hits;
    Pcg32 random;
    for (size_t i = 0; i < first_hits.size(); i += 4) {  // And rays from where those end, on a surface or all but.
        if (first_hits[i].instance == none) continue;
        queries.push_back(
            {{at(queries[i].ray, first_hits[i].t), cast<float>(any_direction(random))}, infinity<float>, 0});
    }
    const Answers expected = ask(brute_force, primitives, queries, rules);
    for (const Backend& backend : our_bvhs()) {
        const Answers answers = ask(backend, primitives, queries, rules);
        size_t differences = 0;
        for (size_t i = 0; i < queries.size(); ++i) {
            const Hit<float>&a = answers.hits[i], &b = expected.hits[i];
            differences += a.t != b.t || a.instance != b.instance || a.face != b.face ? 1 : 0;
        }
        EXPECT_EQ(differences, 0U) << name_of(backend);
        EXPECT_EQ(answers.blocked, expected.blocked) << name_of(backend);
    }
}

TEST(Bvh, FindsTheOraclesHitsAmongSplinters) {
    Pcg32 random = seeded_pcg32(3);
    Rig rig;
    rig.add(splinters(3000, random));
    expect_the_oracles_hits(rig.compile(), 1000);
}

TEST(Bvh, FindsTheOraclesHitsAmongCopiesSpheresAndPlanesUnderEveryRule) {
    Pcg32 random = seeded_pcg32(4);
    Rig rig;
    rig.add(splinters(50, random));
    const uint32_t ball = rig.add(lumpy_ball(14, 20, 0.3, random)), sphere = rig.add(ExactSphere{0.3});
    for (int i = 0; i < 30; ++i) {
        const Basis<double> axes =
            rotation_degrees(any_direction(random), 70) * scaling<double>({i % 2 - 0.5, 0.3, 0.8});
        for (const uint32_t shape : {ball, sphere}) rig.repeat(shape, {as<Point>(any_direction(random) * 2.0), axes});
    }
    rig.add(UnboundedPlane{}, {{0, 0, -1.5}, {}});
    ASSERT_EQ(rig.compile().mesh_instances.size(), 31U);
    expect_the_oracles_hits(rig.primitives, 150);
    expect_the_oracles_hits(rig.primitives, 150, {.cull_backfaces = true});
    rig.scene.materials[0].opacity.value = grey(0.4f);
    expect_the_oracles_hits(rig.compile(), 150);
}

TEST(Bvh, FindsTheOraclesHitsAmongCutQuadrics) {
    Pcg32 random = seeded_pcg32(5);
    Rig rig;
    const std::array shapes{rig.add(ExactSphere{0.5, -0.2, 0.4, 250}), rig.add(ExactDisk{0.6, 0.2, 0.1, 100}),
                            rig.add(ExactCylinder{0.3, -0.2, 0.7, 300})};
    for (int i = 0; i < 30; ++i) {
        const Basis<double> axes = rotation_degrees(any_direction(random), 70) * scaling<double>({i % 2 - 0.5, 2, 1});
        rig.repeat(shapes[i % 3], {as<Point>(any_direction(random) * 2.0), axes});
    }
    expect_the_oracles_hits(rig.compile(), 500);
}

TEST(Bvh, FindsTheOraclesHitsInAFlatList) {
    Pcg32 random = seeded_pcg32(6);
    Rig rig;
    const uint32_t corner =
        rig.add(Mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1.3f}},
                     .triangles = {{0, 1, 2}, {0, 2, 3}, {0, 4, 5}, {5, 1, 0}, {0, 3, 6}, {0, 6, 4}}});
    rig.repeat(corner, {{0.5, 0.5, 0}, {}});  // Its floor lies on the first one's.
    for (int i = 0; i < 6; ++i) {
        rig.repeat(corner, {as<Point>(any_direction(random)),
                            rotation_degrees(any_direction(random), 70) * scaling<double>({i - 2.5, 0.01, 1})});
    }
    rig.add(splinters(12, random));
    rig.add(ExactSphere{0.3}, {{0.3, 0.3, 0.3}, scaling<double>({1, 2, 0.5})});
    rig.add(ExactDisk{0.6}, {{0, 1, 1}, {}});
    rig.add(UnboundedPlane{}, {{0, 0, -1.5}, {}});
    ASSERT_EQ(bvh::make_flat_list(rig.compile()).value_or(bvh::FlatList{}).quads.size(), 8U * 4 + 12);
    expect_the_oracles_hits(rig.primitives, 5000);
}

TEST(Bvh, GivesEqualDistancesToTheFirstFace) {
    Rig rig;
    rig.add(Mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                 .triangles = std::vector<std::array<uint32_t, 3>>(500, {0, 1, 2})});
    const std::array queries{Query<float>{{{0.2f, 0.3f, 1}, {0, 0, -1}}, infinity<float>, 0}};
    for (const Backend& backend : our_bvhs()) EXPECT_EQ(ask(backend, rig.compile(), queries).hits[0].face, 0U);
}

TEST(Bvh, HoldsTrianglesWhoseSizesDoubleEachTime) {
    Mesh mesh;
    for (uint32_t i = 0; i < 80; ++i) {
        const float x = std::ldexp(1.0f, static_cast<int>(i) - 40);
        mesh.positions.insert(mesh.positions.end(), {{x, -x, -x}, {x, 2 * x, -x}, {x, -x, 2 * x}});
        mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
    }
    Rig rig;
    rig.add(mesh);
    // Both pass through every box, so their stacks are as deep as any can be.
    const std::array queries{Query<float>{{{0, 0, 0}, {1, 0, 0}}, infinity<float>, 0},
                             Query<float>{{{0x1p40f, 0, 0}, {-1, 0, 0}}, infinity<float>, 0}};
    for (const Backend& backend : our_bvhs()) {
        const Answers answers = ask(backend, rig.compile(), queries);
        EXPECT_EQ(answers.hits[0].face, 0U);
        EXPECT_EQ(answers.hits[1].face, 79U);
    }
}

TEST(Bvh, DoesNotDependOnTheThreadsThatBuildIt) {
    Pcg32 random = seeded_pcg32(5);
    Rig rig;
    rig.add(lumpy_ball(100, 250, 0.01, random));
    rig.add(splinters(500, random));
    rig.compile();
    const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 5);
    const auto build = [&](int threads) {
        return tbb::task_arena(threads).execute([&] { return bvh::build_tree(rig.primitives); });
    };
    const bvh::Tree alone = build(1), together = build(5);
    ASSERT_EQ(alone.bytes, together.bytes);
    EXPECT_EQ(std::memcmp(alone.lines.get(), together.lines.get(), alone.bytes), 0);
}

TEST(Primitives, AVertexThatIsNotANumberIsRefused) {
    Rig rig;
    rig.add(Mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, std::numeric_limits<float>::quiet_NaN(), 0}},
                 .triangles = {{0, 1, 2}}});
    EXPECT_THROW(rig.compile(), Error);
}

TEST(Accelerators, MissInAnEmptyScene) {
    Rig rig;
    rig.add(Mesh{});
    const std::array queries{Query<float>{{{}, {0, 0, 1}}, infinity<float>, 0}};
    for (const Backend& backend : backends()) {
        const Answers answers = ask(backend, rig.compile(), queries);
        EXPECT_EQ(answers.hits[0].instance, none) << name_of(backend);
        EXPECT_FALSE(answers.blocked[0]) << name_of(backend);
    }
}

TEST(Accelerators, HeedTheRaysEndAndCulling) {
    Rig rig;
    rig.add(Mesh{.positions = {{-1, -1, 0}, {2, -1, 0}, {-1, 2, 0}}, .triangles = {{0, 1, 2}}});  // Faces +z.
    rig.add(ExactSphere{1}, {{0, 0, 4}, {}});
    const Ray<float> up{{0, 0, -2}, {0, 0, 2}};
    const std::array queries{Query<float>{up, 0.99f, 0}, Query<float>{up, 1.01f, 0},
                             Query<float>{up, infinity<float>, 0}};
    for (const Backend& backend : backends()) {
        SCOPED_TRACE(name_of(backend));
        const Answers both_sides = ask(backend, rig.compile(), queries);
        EXPECT_EQ(both_sides.blocked, (std::vector{false, true, true}));
        EXPECT_FLOAT_EQ(both_sides.hits[2].t, 1);
        const Answers fronts = ask(backend, rig.primitives, queries, {.cull_backfaces = true});
        EXPECT_EQ(fronts.blocked, (std::vector{false, false, true}));
        EXPECT_FLOAT_EQ(fronts.hits[2].t, 2.5f);
        EXPECT_EQ(fronts.hits[2].instance, 1U);
    }
}

}  // namespace
}  // namespace glimt::test
