// Each technique that takes a light path must reach the mean of path tracing, in scenes where that converges.

#include <glimt/render/irradiance_trainer.h>
#include <glimt/render/light_sources.h>
#include <glimt/scene/moment.h>

#include "render/rig.h"

#include <fmt/core.h>

namespace glimt::test {
namespace {

struct Case {
    const char* name;
    /// The material of the ball and of the floor; more objects; and other members of the scene file.
    const char *ball = R"("type": "glass")", *floor = R"("color": 0.6)", *objects = "", *members = "";
    const char* lamp = R"("shape": "quad", "scale": 0.5, "rotate": {"axis": [1, 0, 0], "degrees": 90})";
    const char* camera = R"("position": [0, 1.5, 4], "target": [0, 0.3, 0], "fov": 30)";
    const char* image = R"("max_depth": 6)";
};

/// A ball in a corner. A lamp with no `shape` is left out.
Scene scene_of(const Case& c) {
    Scene scene = scene_from(fmt::format(
        R"("image": {{"width": 48, "height": 48, {}}}, "camera": {{{}}}, {}
        "materials": {{"ball": {{{}}}, "floor": {{{}}}, "wall": {{"color": [0.7, 0.5, 0.3]}},
                      "lamp": {{"color": 0, "emission": 8}}, "black": {{"color": 0}}, "pane": {{"type": "glass", "thin": true}},
                      "glass": {{"type": "glass"}}, "mirror": {{"type": "metal", "color": 0.9, "roughness": 0}}}},
        "objects": [{} {{"shape": "sphere", "radius": 0.4, "translate": [0, 0.6, 0], "material": "ball"}},
            {{"shape": "quad", "scale": 2, "rotate": {{"axis": [1, 0, 0], "degrees": -90}}, "material": "floor"}},
            {{"shape": "quad", "scale": 2, "translate": [0, 1, -1], "material": "wall"}},
            {{"translate": [0.3, 2.2, 0.3], "material": "lamp" {} {}}}])",
        c.image, c.camera, c.members, c.ball, c.floor, c.objects, *c.lamp != 0 ? "," : "", c.lamp));
    pose(scene);
    return scene;
}

/// The mean of each quarter of the picture.
using Quarters = std::array<double, 4>;

Quarters quarters_of(const Film& film, int samples) {
    const int side = film.format.region.width;
    Quarters means{};
    for (int pixel = 0; pixel < side * side; ++pixel) {
        means[2 * (2 * (pixel / side) / side) + 2 * (pixel % side) / side] +=
            4 * mean(color_of(film, pixel, samples)) / (side * side);
    }
    return means;
}

/// The third has both of the first two, and the irradiance cache.
enum class Technique : uint8_t { LightTracing, Merging, Cached, Caustics };

/// The picture, and the part of it that is not from light paths.
std::pair<Quarters, Quarters> render_with(Technique technique, const Scene& scene) {
    constexpr int samples = 32;
    const Renderer renderer(scene);
    LightPlan plan{.sources = std::make_shared<LightSources>(find_light_sources(renderer)),
                   .allocation = {.rate = 16, .is_global = technique != Technique::Caustics},
                   .merges = technique != Technique::LightTracing,
                   .splats = technique != Technique::Merging,
                   .has_irradiance_cache = technique == Technique::Cached};
    plan.emission = mix_emission(plan.sources->chances, {}, plan.sources->wide_targets, plan.sources->seen_targets);
    Film film = renderer.make_film(renderer.film_format()), rest = renderer.make_film(renderer.film_format());
    LightTracer tracer;
    // As if for fewer samples, which gives light paths more weight.
    tracer.trace_for(renderer, plan, {.first = 512, .count = samples / 2}, film);
    World world = renderer.world();
    world.light_pass = &tracer.pass();
    LightPass weights = tracer.pass();
    weights.photons = nullptr;
    World without_photons = world;
    without_photons.light_pass = &weights;
    IrradianceCache cache;
    if (uint64_t rays = 0; technique == Technique::Cached && world.primitives.motions.empty()) {
        cache = fill_irradiance_cache(renderer, without_photons, {.paths = 0x1p16, .sample = 0, .light_groups = 0}, {},
                                      rays)
                    .cache;
        world.irradiance = &cache;
    }
    renderer.trace(world, film, 0, samples);
    tracer.splat(film, samples, [](uint32_t /*pixel*/) { return true; });
    renderer.trace(without_photons, rest, 0, 4);
    return {quarters_of(film, samples), quarters_of(rest, 4)};
}

double sum_of(const Quarters& quarters) { return quarters[0] + quarters[1] + quarters[2] + quarters[3]; }

class LightPaths : public testing::TestWithParam<Case> {};

TEST_P(LightPaths, ReachTheMeanOfPathTracing) {
    constexpr int samples = 256;
    const Scene scene = scene_of(GetParam());
    const Renderer renderer(scene);
    Film film = renderer.make_film(renderer.film_format());
    renderer.trace(renderer.world(), film, 0, samples);
    const Quarters expected = quarters_of(film, samples);

    double largest_share = 0;
    for (const Technique technique :
         {Technique::LightTracing, Technique::Merging, Technique::Cached, Technique::Caustics}) {
        SCOPED_TRACE(static_cast<int>(technique));
        const auto [found, rest] = render_with(technique, scene);
        EXPECT_NEAR(sum_of(found) / sum_of(expected), 1, 0.01);
        for (size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i] / expected[i], 1, 0.025) << i;
        largest_share = max(largest_share, 1 - sum_of(rest) / sum_of(found));
    }
    EXPECT_GT(largest_share, 0.07) << "light paths bring too little for a fault to show";
}

constexpr const char* wide_sun = R"("lights": [{"type": "sun", "direction": [-0.3, -1, -0.4], "degrees": 30}],)";
constexpr const char* sun_and_sky =
    R"("lights": [{"type": "environment", "radiance": 0.2}, {"type": "sun", "direction": [0, -1, -1], "degrees": 40}],)";

INSTANTIATE_TEST_SUITE_P(
    Scenes, LightPaths,
    testing::Values(
        Case{.name = "glass"}, Case{.name = "rough_glass", .ball = R"("type": "glass", "roughness": 0.4)"},
        Case{.name = "metal",
             .ball = R"("type": "metal", "roughness": 0.2)",
             .floor = R"("type": "metal", "roughness": 0.5)"},
        Case{.name = "plastic", .floor = R"("type": "plastic", "roughness": 0)"},
        Case{.name = "principled",
             .ball = R"("type": "principled", "metallic": 0, "roughness": 0.3, "transmission": 0.7, "thin": false)",
             .floor = R"("type": "principled", "metallic": 0.3, "roughness": 0.5, "clearcoat": 1)"},
        Case{.name = "mix", .ball = R"("type": "mix", "materials": ["mirror", "wall"], "opacity": 0.7)"},
        Case{.name = "bumps",
             .ball = R"("type": "glass", "bump": {"type": "noise", "octaves": 1, "scale": 4, "height": 0.05})",
             .floor = R"("color": 0.6, "bump": {"type": "noise", "octaves": 1, "scale": 16, "height": 0.1})"},
        Case{.name = "vertex_normals",
             .objects = R"({"shape": "mesh", "material": "floor", "triangles": [[0, 1, 2], [0, 2, 3]],
                 "positions": [[-2, 0.1, 2], [2, 0.1, 2], [2, 0.1, -1], [-2, 0.1, -1]],
                 "normals": [[1, 1, 0], [0, 1, 1], [-1, 1, 0], [0, 1, -1]]},)"},
        Case{.name = "behind_a_pane",
             .ball = R"("type": "glass", "roughness": 0.5)",
             .floor = R"("color": 0.95)",
             .objects = R"({"shape": "quad", "translate": [0, 1, 2], "material": "pane"},)"},
        Case{.name = "hidden_wall",
             .objects = R"({"shape": "quad", "translate": [1, 1, 2], "role": "hidden_from_camera"},)"},
        Case{.name = "sun_through_a_slab",
             .objects = R"({"shape": "box", "scale": [3, 0.02, 3], "translate": [0, 2, 0], "material": "glass"},)",
             .members = wide_sun,
             .lamp = ""},
        Case{.name = "under_water",
             .objects = R"({"shape": "box", "scale": [3, 0.25, 3], "translate": [0, -0.1, 0], "material": "glass"},)",
             .members = wide_sun,
             .lamp = ""},
        Case{.name = "sun_on_a_plane",
             .objects =
                 R"({"shape": "plane", "rotate": {"axis": [1, 0, 0], "degrees": -90}, "translate": [0, 0.1, 0]},)",
             .members = sun_and_sky,
             .lamp = ""},
        Case{.name = "punctual",
             .ball = R"("type": "metal", "roughness": 0.4)",
             .members = R"("lights": [{"type": "point", "position": [1, 1, 1], "range": 3},
                                      {"type": "spot", "position": [-1, 2, 0], "target": [0, 0, 0], "intensity": 4}],)",
             .lamp = ""},
        Case{.name = "sphere_lamp", .lamp = R"("shape": "sphere", "radius": 0.4)"},
        Case{.name = "cylinder_lamp", .lamp = R"("shape": "cylinder", "scale": [0.2, 0.4, 0.6])"},
        Case{.name = "many_lamps",
             .lamp = R"("scale": 0.2, "children": [{"shape": "box"}, {"shape": "box", "translate": [3, 0, 0]},
                                              {"shape": "sphere", "translate": [-3, 0, 0]}, {"shape": "disk", "translate": [0, 0, -4]}])"},
        Case{.name = "lamp_in_glass",
             .objects = R"({"shape": "sphere", "radius": 0.8, "translate": [0.3, 2.2, 0.3], "material": "glass"},)",
             .lamp = R"("shape": "sphere", "radius": 0.7)"},
        Case{.name = "fog", .members = R"("medium": {"scattering": [0.2, 0.3, 0.4], "anisotropy": 0.4},)"},
        Case{.name = "sun_in_fog",
             .members = R"("medium": {"scattering": 0.2, "top": 3.5},
             "lights": [{"type": "sun", "direction": [-0.3, -1, -0.4], "degrees": 30}],)",
             .lamp = ""},
        Case{.name = "smoke", .objects = R"({"shape": "box", "translate": [0, 1.05, 0.1],
             "medium": {"scattering": 1, "density": [[[0, 1], [1, 2]], [[2, 0], [1, 1]]]}},)"},
        Case{
            .name = "thin_lens",
            .camera =
                R"("position": [0, 1.5, 4], "target": [0, 0.3, 0], "fov": 30, "lens_radius": 0.3, "focus_distance": 2)",
            .image = R"("filter": "mitchell")"},
        Case{.name = "orthographic",
             .camera = R"("type": "orthographic", "position": [0, 1.5, 4], "target": [0, 0.3, 0])"},
        Case{.name = "fisheye", .camera = R"("type": "fisheye", "position": [0, 1.5, 4], "target": [0, 0.3, 0],
                                            "K": [[90, 0, 24], [0, 90, 24], [0, 0, 1]])"},
        Case{.name = "motion",
             .objects = R"({"shape": "sphere", "radius": 0.3, "material": "glass",
                 "keyframes": [{"time": 0, "translate": [-1, 0.5, 1]}, {"time": 1, "translate": [1, 0.5, 1]}]},)",
             .lamp = R"("children": [{"shape": "sphere", "radius": 0.4,
                 "keyframes": [{"time": 0, "translate": [-1, 0, 0]}, {"time": 1, "translate": [1, 0, 1]}]}])",
             .image = R"("shutter": 1)"},
        Case{
            .name = "shadow_catcher",
            .floor = R"("opacity": 0)",
            .objects =
                R"({"shape": "plane", "rotate": {"axis": [1, 0, 0], "degrees": -90}, "translate": [0, 0.1, 0], "role": "shadow_catcher"},)",
            .members = sun_and_sky,
            .lamp = ""},
        Case{
            .name = "black_catcher",
            .ball = R"("color": 0.95)",
            .floor = R"("opacity": 0)",
            .objects =
                R"({"shape": "plane", "rotate": {"axis": [1, 0, 0], "degrees": -90}, "translate": [0, 0.1, 0], "role": "shadow_catcher", "material": "black"},
{"shape": "box", "scale": [0.1, 1, 2], "translate": [-1.2, 1, 0], "material": "wall"}, {"shape": "box", "scale": [0.1, 1, 2], "translate": [1.2, 1, 0], "material": "wall"},)",
            .members = sun_and_sky,
            .lamp = ""},
        Case{.name = "hidden_wall_in_fog",
             .objects = R"({"shape": "quad", "translate": [1, 1, -0.5], "role": "hidden_from_camera"},)",
             .members = R"("medium": {"scattering": 0.3},)"},
        Case{
            .name = "hidden_smoke",
            .objects =
                R"({"shape": "box", "scale": 0.8, "translate": [0, 0.5, 0.5], "medium": {"absorption": 0.5}, "role": "hidden_from_camera"},)"},
        Case{.name = "halo",
             .ball = R"("color": 0.9)",
             .members = R"("medium": {"scattering": 0.2, "anisotropy": 0.75},)",
             .lamp = R"("shape": "sphere", "radius": 0.5)",
             .camera = R"("position": [0, 0.5, 4], "target": [0.3, 1.0, 0], "fov": 20)",
             .image = R"("max_depth": 3)"},
        Case{.name = "moving_box",
             .objects = R"({"shape": "box", "scale": 0.5, "material": "floor",
                 "keyframes": [{"time": 0, "translate": [-1, 0.5, -0.5]}, {"time": 1, "translate": [-0.8, 0.5, 1.5]}]},)",
             .image = R"("shutter": 1)"},
        Case{.name = "two_bounces", .ball = R"("color": 0.9)", .image = R"("max_depth": 2)"}),
    [](const auto& one) { return one.param.name; });

}  // namespace
}  // namespace glimt::test
