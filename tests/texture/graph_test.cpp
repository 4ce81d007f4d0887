#include <glimt/texture/noise.h>

#include "support/files.h"
#include "texture/rig.h"

#include <gmock/gmock.h>

namespace glimt::test {
namespace {

using Pattern = PatternTexture::Kind;

Mesh painted_triangle() {
    return {.positions = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}},
            .uvs = {{0, 0}, {1, 0}, {0, 1}},
            .triangles = {{0, 1, 2}},
            .more_uvs = {{{1, 1}, {1, 3}, {5, 1}}},
            .colors = {{1, 0, 0, 0}, {0, 1, 0, 1}, {0, 0, 1, 0.5f}}};
}

const TexturePoint<float> on_triangle{.uv = {0.25f, 0.5f}, .instance = 0, .triangle = 0, .weights = {0.25f, 0.5f}};

TEST(TextureGraph, VertexColoursAreInterpolatedOrElseWhite) {
    EXPECT_TRUE((color_in(scene_with(painted_triangle(), {VertexColorTexture{}}), on_triangle) ==
                 Rgb<float>{0.25f, 0.25f, 0.5f}));
    EXPECT_TRUE(color_in(scene_with(painted_triangle(), {VertexColorTexture{true}}), on_triangle) == grey(0.5f));
    EXPECT_TRUE(color_at(VertexColorTexture{}) == grey(1.0f));
}

TEST(TextureGraph, AMissingUvSetIsTheFirst) {
    const auto u_of_set = [](uint32_t set) {
        return color_in(scene_with(painted_triangle(), {PatternTexture{Pattern::U, {.uv_set = set}}}), on_triangle).r;
    };
    EXPECT_EQ(u_of_set(1), 3);
    EXPECT_EQ(u_of_set(2), 0.25f);
}

TEST(TextureGraph, AStepIncludesItsThreshold) {
    for (int code = 1; code < 256; ++code) {
        const float value = static_cast<float>(code) / 255;
        EXPECT_EQ(color_at(StepTexture{{grey(value)}, value}).r, 1) << code;
        EXPECT_EQ(color_at(StepTexture{{grey(std::nextafter(value, 0.0f))}, value}).r, 0) << code;
    }
}

TEST(TextureGraph, AMixRunsOnPastItsEnds) {
    EXPECT_TRUE((color_at(MixTexture{{{1, 2, 3}}, {{2, 2, 2}}, {grey(1.5f)}}) == Rgb<float>{2.5f, 2, 1.5f}));
}

TEST(TextureGraph, OverflowGivesNoInfinity) { EXPECT_EQ(color_at(ProductTexture{{grey(1e30f)}, {grey(1e30f)}}).r, 0); }

TEST(TextureGraph, ASolidTextureStaysInPlaceWhenTheWorldIsAnchored) {
    const Scene scene{.textures = {PatternTexture{Pattern::SolidChecker}}};
    const Point<double> world_origin{1e9 + 1, 0, 0};
    EXPECT_EQ(color_in(scene, {.position = {0.01f, 0.5f, 0.5f}}, world_origin).r, 1);
    EXPECT_EQ(color_in(scene, {.position = {-0.01f, 0.5f, 0.5f}}, world_origin).r, 0);
}

TEST(TextureGraph, EverySourceOfCoordinatesHasARise) {
    const auto rise = [](const Texture& texture) {
        return rise_in(scene_with(painted_triangle(), {texture}), on_triangle);
    };
    const auto is_near = [](float u, float v) {
        return testing::FieldsAre(testing::FloatNear(u, 1e-3f), testing::FloatNear(v, 1e-3f));
    };
    EXPECT_THAT(rise(PatternTexture{Pattern::V, {.scale = {1, 3}}}), is_near(0, 3));
    EXPECT_THAT(rise(PatternTexture{Pattern::U, {.uv_set = 1}}), is_near(0, 4));
    EXPECT_THAT(rise(PatternTexture{Pattern::U, {.source = Mapping::Source::Planar}}), is_near(2, 0));
    EXPECT_THAT(rise(VertexColorTexture{true}), is_near(1, 0.5f));
}

TEST(TextureGraph, OneThatDoublesAtEachLevelMeetsTheLimit) {
    Scene scene{.textures = {four_texels()}};
    for (uint32_t level = 0; level < 100; ++level) {
        scene.textures.emplace_back(ProductTexture{param_of(level), param_of(level)});
    }
    EXPECT_THAT(error_of([&] { return color_in(scene, {}); }), testing::HasSubstr("limit of 1000"));
}

TEST(Noise, IsZeroOnTheLatticeAndRepeats) {
    EXPECT_EQ(perlin_noise({-3, 7, 1e30}), 0);
    EXPECT_EQ(perlin_noise({0.25, -0.5, 0.75}), perlin_noise({256.25, 511.5, -255.25}));
}

}  // namespace
}  // namespace glimt::test
