#include <glimt/film/filter.h>
#include <glimt/photon/allocation.h>
#include <glimt/photon/emission.h>
#include <glimt/photon/photon_map.h>
#include <glimt/sampling/sobol.h>

#include <gtest/gtest.h>

#include <map>

namespace glimt::test {
namespace {

float random_number(uint32_t i, uint32_t which) { return to_fraction(hash(hash(i), which)); }

constexpr std::array two_targets{EmissionTarget{{0, 0, 3}, 0.5f, 0.25f}, EmissionTarget{{1, 0, -1}, 2, 0.75f}};

Point<float> point_of_targets(uint32_t i) {
    const Vector<float> along{random_number(i, 0), random_number(i, 1), random_number(i, 2)};
    const TargetSample<float> found = sample_target<float>(two_targets, uniform2(make_sampler<float>(7U, i), 0), along);
    return found.center + found.offset;
}

TEST(EmissionTargets, DirectionsHaveTheirDensity) {
    constexpr uint32_t count = 1 << 17;
    const Point<float> from{0.2f, 0.3f, 0.5f};
    std::array<double, 4> solid_angles{};  // Of four zones of equal height.
    for (uint32_t i = 0; i < count; ++i) {
        const Vector<float> direction = normalize(point_of_targets(i) - from);
        solid_angles.at(static_cast<size_t>(min(2 * (direction.z + 1), 3.0f))) +=
            1.0 / count / direction_pdf<float>(two_targets, from, direction);
    }
    for (const double solid_angle : solid_angles) EXPECT_NEAR(solid_angle / pi<double>, 1, 0.03);
}

TEST(EmissionTargets, ParallelLinesHaveTheirDensity) {
    constexpr uint32_t count = 1 << 17;
    double area = 0;
    for (uint32_t i = 0; i < count; ++i) {
        const Point<float> point = point_of_targets(i);
        if (abs(point.y) < 1 && abs(point.z - 2) < 2)
            area += 1.0 / count / line_pdf<float>(two_targets, point, {1, 0, 0});
    }
    EXPECT_NEAR(area, 2 * 4, 0.15);
}

TEST(EmissionTargets, FollowTheWeightsOfSeparateHits) {
    std::vector<WeightedHit> hits(200);
    for (uint32_t i = 0; i < 200; ++i)
        hits[i] = {{random_number(i, 0), i % 2 == 0 ? 0.0f : 100.0f, 0}, 0, i % 2 == 0 ? 1.0 : 3.0};
    const std::vector<EmissionTarget> targets = fit_targets(hits, 2, 0);
    ASSERT_EQ(targets.size(), 2);
    EXPECT_NEAR(targets[1].center.y, 100, 1e-4);
    EXPECT_NEAR(targets[1].chance, 0.75, 1e-6);
    EXPECT_LT(targets[1].radius, 1);
}

TEST(Emission, NeverPicksALightWithoutAChance) {
    const EmissionDistribution emission = mix_emission(std::array{0.0, 1.0, 0.0, 3.0}, {}, two_targets, {});
    EXPECT_EQ(emission.pick_light(0), 1);
    EXPECT_EQ(emission.pick_light((1U << 30) - 1), 1);
    EXPECT_EQ(emission.pick_light(1U << 30), 3);
    EXPECT_FLOAT_EQ(emission.light_chances[3], 0.75f);
}

TEST(PhotonMap, PickedPhotonsStandForAllInRange) {
    for (const uint32_t count : {300, 30000}) {  // With the second, only some are tested.
        std::vector<std::vector<Photon<float>>> lists(3);
        for (uint32_t i = 0; i < count; ++i) {
            Photon<float> photon{};
            photon.position = {random_number(i, 0) - 0.5f, random_number(i, 1) - 0.5f, random_number(i, 2) - 0.5f};
            photon.direction = {0, 0, i % 5 == 0 ? -1.0f : 1.0f};
            photon.power = grey(1 + random_number(i, 3));
            photon.flags = i % 4;
            lists[i % 3].push_back(photon);
        }
        PhotonMap map;
        map.build(lists, 0.25f);
        PhotonQuery query{.position = {0.1f, -0.05f, 0},
                          .radius = 0.25f,
                          .normal = {0, 0, 1},
                          .is_two_sided = false,
                          .time = 0,
                          .time_radius = 1,
                          .mask = 0,
                          .flags = 0,
                          .max_depth = 2,
                          .etendue = 1,
                          .random_bits = 0};
        double expected = 0, found = 0;
        for (const auto& list : lists) {
            for (const Photon<float>& photon : list) {
                const bool is_near = length(photon.position - query.position) < 0.25f;
                if (is_near && photon.direction.z > 0 && photon.flags <= 2) expected += square(photon.power.r);
            }
        }
        constexpr uint32_t queries = 1 << 14;
        for (uint32_t i = 0; i < queries; ++i) {
            query.random_bits = hash(i);
            PickedPhotons picked;
            map.find({&query, 1}, &picked);
            for (const auto [index, share] : picked) found += share * square(map.photons()[index].power.r) / queries;
        }
        EXPECT_NEAR(found / expected, 1, 0.02) << count;
    }
}

TEST(Splats, ReachEachPixelAsItsFilterDoes) {
    const FilterTable tent = tabulate({.kind = Filter::Kind::Tent, .radius = {2, 2}});
    std::map<int, double> weights;
    for (int i = 0; i < 1000; ++i) {
        const PixelChoice choice = choose_pixel(tent.x, 7.2f, (static_cast<float>(i) + 0.5f) / 1000);
        weights[choice.pixel] += choice.weight / 1000;
    }
    ASSERT_EQ(weights.size(), 4);
    for (const auto& [pixel, weight] : weights)
        EXPECT_NEAR(weight, (1 - abs(pixel + 0.5 - 7.2) / 2) / 2, 0.004) << pixel;
}

/// A third of the light is a caustic, which path tracing finds with that étendue.
Allocation allocation_for(float path_etendue) {
    Pilot pilot{.samples = {},
                .pixels = 1000,
                .light_paths = 1000,
                .light_rays = 3,
                .vertices = 1,
                .caustic_vertices = 1,
                .camera_rays = 3,
                .brightness = 3};
    pilot.samples.assign(
        1000, {.path = 0, .value = 1, .count = 1e-3f, .flags = 0, .path_etendue = path_etendue, .first_etendue = 1});
    return allocate(pilot, 0, true);
}

TEST(Allocation, SpendsOnLightPathsOnlyWherePathTracingIsNoisy) {
    EXPECT_EQ(allocation_for(10).rate, 0);
    EXPECT_GE(allocation_for(0.001f).rate, 0.5);
}

TEST(Allocation, BoundsAPassForAnyFrame) {
    const Allocation most{.rate = Allocation::most_rate, .vertices = 20};
    EXPECT_EQ(samples_per_pass(most, 0x1p28), 1);
    EXPECT_LE(paths_per_pass(most, 0x1p28, 1) * most.vertices, 1e6);
}

}  // namespace
}  // namespace glimt::test
