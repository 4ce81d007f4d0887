#include <glimt/integrator/light_sampling.h>
#include <glimt/integrator/roulette.h>

#include "render/rig.h"

#include <set>

namespace glimt::test {
namespace {

/// Of the green channel, with plain paths.
double mean_radiance(Scene scene, int samples) {
    scene.image.width = scene.image.height = 16;
    const Renderer renderer(scene);
    Film film = renderer.make_film(renderer.film_format());
    renderer.trace(renderer.world(), film, 0, samples);
    double sum = 0;
    for (uint32_t pixel = 0; pixel < film.pixel_count; ++pixel) sum += color_of(film, pixel, samples).g;
    return sum / film.pixel_count;
}

TEST(Integrator, EachBounceInAnEmissiveRoomAddsAPowerOfItsAlbedo) {
    Scene scene = scene_from(R"(
        "camera": {"position": [0, 0, 0.5]},
        "materials": {"wall": {"color": 0.5, "emission": 1}},
        "objects": [{"shape": "box", "material": "wall"}])");
    scene.objects[0].reversed = true;
    for (const int depth : {0, 1, 3}) {
        scene.image.max_depth = depth;
        EXPECT_NEAR(mean_radiance(scene, 256), 2 - std::pow(0.5, depth), 0.005) << depth;
    }
    scene.image.max_depth.reset();
    EXPECT_NEAR(mean_radiance(scene, 256), 2, 0.01);
}

TEST(Integrator, MisCountsASphereOfAnySizeOnce) {
    for (const double radius : {0.01, 0.5, 0.9}) {
        const Scene scene = scene_from(R"(
            "camera": {"type": "orthographic", "position": [0, 0, 0.05], "target": [0, 0, 0], "height": 0.001},
            "materials": {"lamp": {"color": 0, "emission": 1}},
            "objects": [{"shape": "plane"}, {"shape": "sphere", "material": "lamp", "translate": [0, 0, 1], "radius": )" +
                                       std::to_string(radius) + "}]");
        EXPECT_NEAR(mean_radiance(scene, 256) / (0.5 * radius * radius), 1, 0.003) << radius;
    }
}

TEST(Integrator, SplitPathsAreStratifiedAsSamplesAre) {
    constexpr uint32_t doublings = 2, count = lane_count << doublings;
    Sampler<Float> sampler = make_sampler<Float>(5U, lane_numbers());
    std::set<int> strata;
    for_each_part(sampler, doublings, all_lanes<Float>(), [&](Bool lanes) {
        const Float u = uniform(sampler, dimension::side);
        for_each_lane(lanes, [&](int i) { strata.insert(static_cast<int>(lane(u, i) * count)); });
    });
    EXPECT_EQ(strata.size(), count);
}

TEST(Integrator, RouletteOfLongPathsKeepsTheirMeanAndTheirImportance) {
    constexpr uint32_t count = 4096;
    double sum = 0;
    for (uint32_t first = 0; first < count; first += lane_count) {
        Path<Float> path{};
        path.throughput = grey(Float(1));
        path.roulette_scale = 1.0f;
        path.sampler = make_sampler<Float>(5U, lane_numbers() + first);
        path.depth = 8U;
        const Bool survives = survives_depth(path, 8);
        for_each_lane(survives, [&](int i) { sum += lane(path.throughput.g, i); });
        ASSERT_FLOAT_EQ(lane(importance_of(path), 0), 1);
    }
    EXPECT_NEAR(sum / count, 1, 1e-3);
}

TEST(Sink, SplitsLightByThePathsFirstLobeAndTheLightsGroup) {
    Film film = make_film({.region = {0, 0, 2, 1}, .has_lobe_passes = true, .light_groups = {"other", "key"}}, 1);
    TraceCounts counts;
    Path<Float> path{};
    path.pixel = 1U;
    note_first_lobe(path, path_flag::first_reflection, {0.0f, 1.0f, 4.0f}, grey(Float(4)));
    note_first_lobe(path, path_flag::first_volume);
    Sink(film, counts).add(path, grey(Float(8)), 1U, lane_numbers() == 0U);

    std::map<std::string, std::vector<float>> lit;
    for (const FilmChannel& channel : film.channels) {
        const std::vector<float> values = floats_of(resolve_light(film, channel.offset, 1));
        if (values != std::vector<float>(6)) lit[channel.name] = values;
    }
    EXPECT_EQ(lit, (decltype(lit){{"color", {0, 0, 0, 8, 8, 8}},
                                  {"diffuse", {0, 0, 0, 0, 2, 8}},
                                  {"specular", {0, 0, 0, 8, 6, 0}},
                                  {"light_key", {0, 0, 0, 8, 8, 8}}}));
}

}  // namespace
}  // namespace glimt::test
