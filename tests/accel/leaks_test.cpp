#include <glimt/accel/surface.h>

#include "accel/rig.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace glimt::test {
namespace {

/// From near the middle of the first instance, by turns at a vertex and at a point of an edge.
std::vector<Query<float>> rays_at_seams(const Primitives& primitives, const Frame<double>& placement, size_t count,
                                        Pcg32& random) {
    const FaceRange faces = primitives.faces_of_instances[0];
    std::vector<Query<float>> queries;
    for (size_t i = 0; i < count; ++i) {
        const auto corners = corners_of<float>(primitives, faces.first + next_below(random, faces.count),
                                               primitives.instances[0].placement);
        const uint32_t k = next_below(random, 3);
        const double along = i % 2 == 0 ? 0 : next_uniform<double>(random);
        const Point<double> target =
            mix(cast<double>(corners[k].position), cast<double>(corners[(k + 1) % 3].position), along);
        const Point<float> origin = cast<float>(to_world(placement, as<Point>(any_direction(random) * 0.4)));
        queries.push_back({{origin, cast<float>(target - cast<double>(origin))}, infinity<float>, 0});
    }
    return queries;
}

size_t escapes(const Answers& answers) {
    return std::ranges::count(answers.hits, none, &Hit<float>::instance) +
           std::count(answers.blocked.begin(), answers.blocked.end(), false);
}

TEST(Leaks, NoneOfAMillionRaysAtVerticesAndEdgesEscapesAClosedMesh) {
    constexpr std::array scales{1e-6, 1e-3, 1.0, 1e5};
    constexpr std::array offsets{0.0, 3.0, 100.0, 1e3, 1e4};  // In radii.
    Pcg32 random = seeded_pcg32(1);
    for (const double scale : scales) {
        for (const double offset : offsets) {
            const Frame<double> placement{
                as<Point>(any_direction(random) * (offset * scale)),
                rotation_degrees(any_direction(random), offset == 0 ? 0 : 50) * scaling<double>({scale, scale, scale})};
            Rig rig;
            rig.add(lumpy_ball(5, 9, 0.3, random), placement);
            const auto queries =
                rays_at_seams(rig.compile(), placement, 1'000'000 / (scales.size() * offsets.size()), random);
            std::vector<Backend> all = our_bvhs();
            all.push_back(brute_force);
            for (const Backend& backend : all) {
                EXPECT_EQ(escapes(ask(backend, rig.primitives, queries)), 0U)
                    << name_of(backend) << ", scale " << scale << ", offset " << offset;
            }
        }
    }
}

TEST(Leaks, NoRayEscapesADenseMeshWithThinTrianglesInTheWorldOrAsACopy) {
    Pcg32 random = seeded_pcg32(2);
    for (const bool is_copy : {false, true}) {
        const Frame<double> placement{{7, -20, 3},
                                      rotation_degrees<double>({1, 2, 3}, 40) * scaling<double>({-1, 2, 30})};
        Rig rig;
        const uint32_t shape = rig.add(lumpy_ball(20, 500, 0.2, random), placement);
        if (is_copy) rig.repeat(shape, {{1000, 0, 0}, {}});
        ASSERT_EQ(rig.compile().mesh_instances.size(), is_copy ? 2U : 0U);
        const auto queries = rays_at_seams(rig.primitives, placement, 50'000, random);
        for (const Backend& backend : our_bvhs()) {
            EXPECT_EQ(escapes(ask(backend, rig.primitives, queries)), 0U) << name_of(backend);
        }
    }
}

TEST(Leaks, AnOctahedronIsHitAtEveryCornerAndEdgeMidpoint) {
    const Mesh octahedron{
        .positions = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
        .triangles = {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}}};
    for (const Basis<double>& turn : {Basis<double>{}, rotation_degrees<double>({0.3, -1, 0.7}, 37)}) {
        std::vector<Query<float>> queries;
        std::vector<double> distances;
        for (size_t i = 0; i < 6; ++i) {
            for (size_t j = i; j < 6; ++j) {
                const Vector<double> target =
                    as<Vector>(cast<double>(mix(octahedron.positions[i], octahedron.positions[j], 0.5f)));
                if (length(target) == 0) continue;
                queries.push_back({{{}, cast<float>(to_world(turn, normalize(target)))}, infinity<float>, 0});
                distances.push_back(i == j ? 1 : std::sqrt(0.5));
            }
        }
        ASSERT_EQ(queries.size(), 18U);
        Rig rig;
        rig.add(octahedron, {{}, turn});
        for (const Backend& backend : {our_bvhs().front(), brute_force}) {
            const Answers answers = ask(backend, rig.compile(), queries);
            EXPECT_EQ(escapes(answers), 0U);
            for (size_t i = 0; i < queries.size(); ++i) EXPECT_NEAR(answers.hits[i].t, distances[i], 1e-5);
        }
    }
}

}  // namespace
}  // namespace glimt::test
