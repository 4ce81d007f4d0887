#include <glimt/learn/ears.h>

#include "render/rig.h"
#include "support/uniforms.h"

#include <algorithm>
#include <cstring>

namespace glimt::test {
namespace {

uint32_t cell_at(const CellTree& tree, const CellKey<float>& key) {
    std::array<TrainingSample, 1> sample{};
    sample[0].vertex.key = key;
    find_cells(sample, tree);
    return sample[0].cell;
}

TEST(CellTree, KeepsTheTwoSidesOfAWallApartAndSharesPointsEvenly) {
    Uniforms uniforms;
    std::vector<CellKey<float>> keys(size_t{16} * CellTree::count);
    for (size_t i = 0; i < keys.size(); ++i)
        keys[i] = {uniforms.number(), uniforms.number(), 0, 0, 0, i % 3 == 0 ? 1.0f : -1.0f};
    const CellTree tree = make_cell_tree(keys);
    std::map<uint32_t, std::vector<float>> sides;
    for (const CellKey<float>& key : keys) sides[cell_at(tree, key)].push_back(key[5]);
    EXPECT_GT(sides.size(), CellTree::count * 0.9);
    for (const auto& [cell, own] : sides) ASSERT_EQ(std::ranges::min(own), std::ranges::max(own)) << cell;
}

TEST(Training, ASampleHasAllTheLightThatFollowedItsVertex) {
    TrainingPaths paths = make_training_paths(1, 0x1p20, 0);
    paths.vertices[0].importance = paths.vertices[1].importance = 1;
    // The emission and the direct light of two vertices, and the emission that the last ray found.
    for (uint32_t channel = 0; const float light : {1.0f, 2.0f, 4.0f, 8.0f, 16.0f}) {
        ASSERT_TRUE(add_light(paths.film, 3 * channel++, grey(light)));
    }
    const std::vector<TrainingSample> samples = collect_samples(paths, 1);
    ASSERT_EQ(samples.size(), 2);
    const auto fields = [](const TrainingSample& s) { return std::tuple(s.is_first, s.direct, s.indirect, s.rays); };
    EXPECT_EQ(fields(samples[0]), std::tuple(false, 8, 16, 1));
    EXPECT_EQ(fields(samples[1]), std::tuple(true, 2, 28, 2));
    EXPECT_TRUE(collect_samples(paths, 1).empty());
}

TEST(Training, SplitsByTheRootOfVarianceOverCost) {
    // Every cell's light is 1 on average. These are its deviation, and the rays that it takes.
    constexpr std::array<std::array<float, 2>, 3> kinds{{{1, 1}, {0.5f, 1}, {1, 4}}};
    std::vector<TrainingSample> samples;
    for (uint32_t cell = 0; cell < kinds.size(); ++cell) {
        const auto [deviation, rays] = kinds[cell];
        for (int i = 0; i < 10'000; ++i) {
            samples.push_back({{{}, 1, 0, 0, 0, 0}, true, 0, i % 2 == 0 ? 1 + deviation : 1 - deviation, rays, cell});
        }
    }
    TrainingStatistics statistics;
    add(statistics, samples);
    RadianceCache cache;
    fit_cache(cache, statistics);
    EXPECT_NEAR(cache.entries[1].splitting / cache.entries[0].splitting, 0.5, 0.01);
    EXPECT_NEAR(cache.entries[2].splitting / cache.entries[0].splitting, 0.5, 0.01);
}

/// With so many pixels that two iterations come before sample 2.
constexpr int trained_side = 512, trained_sample = 2;

RadianceCache cache_of(const Scene& scene, const Execution& execution = {}, const Cancellation& is_cancelled = {}) {
    const Renderer renderer(scene, execution);
    Trainer trainer;
    trainer.train_for(renderer, {}, 0, trained_sample, is_cancelled);
    trainer.train_for(renderer, {}, 0, trained_sample);
    return trainer.learned_for(scene.image, trained_sample).cache;
}

const CacheEntry<float>& entry_on_floor(const RadianceCache& cache, float x) {
    return cache.entries[cell_at(cache.cells, {x, 0, 0, 0, 0, 1})];
}

TEST(Training, FindsThatALightIsHidden) {
    Scene scene = ball_on_floor(trained_side);
    scene.lights[1].source = PointLight{{0, 0, 2.5}};
    const RadianceCache cache = cache_of(scene);
    EXPECT_LT(entry_on_floor(cache, 1.5f).visibility[0], 0.5);
    EXPECT_GT(entry_on_floor(cache, 8).visibility[0], 0.9);
}

TEST(Training, SplitsOnAShadowCatcherWhereThereIsShadow) {
    const RadianceCache cache = cache_of(ball_on_floor(trained_side, "shadow_catcher"));
    EXPECT_GT(entry_on_floor(cache, 1.2f).splitting, 3 * entry_on_floor(cache, 9).splitting);
}

TEST(Training, LearnsTheSameOnAnyThreadsAndAfterCancelling) {
    const Scene scene = ball_on_floor(trained_side);
    const auto words_of = [](const RadianceCache& cache) {
        std::vector<uint32_t> words(cache.entries.size() * field_count<CacheEntry>);
        std::memcpy(words.data(), cache.entries.data(), words.size() * sizeof(uint32_t));
        return words;
    };
    const std::vector<uint32_t> expected = words_of(cache_of(scene, {.threads = 1}));
    for (const int call : {4, 25})
        EXPECT_EQ(words_of(cache_of(scene, {.threads = 3}, cancel_at(call))), expected) << call;
}

}  // namespace
}  // namespace glimt::test
