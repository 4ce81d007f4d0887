#include "support/lanes.h"
#include "texture/rig.h"

namespace glimt::test {
namespace {

TEST(Texture, VRunsUpTheImage) {
    EXPECT_EQ(color_at(four_texels(), 0.25f, 0.75f).r, 1);
    EXPECT_EQ(color_at(four_texels(), 0.75f, 0.25f).r, 8);
}

TEST(Texture, IsBilinearBetweenTexelCentres) {
    EXPECT_EQ(color_at(four_texels(), 0.375f, 0.375f).r, 0.25 * 1.25 + 0.75 * 5);
}

TEST(Texture, RepeatsClampsOrFadesToBlack) {
    const std::array<float, 4> us{-0.25f, 0.125f, 1, 7.25f};
    const auto row = [&](ImageTexture::Wrap wrap) {
        std::vector<float> values(us.size());
        for (size_t i = 0; i < us.size(); ++i) values[i] = color_at(four_texels(wrap), us[i], 0.25f).r;
        return values;
    };
    EXPECT_EQ(row(ImageTexture::Wrap::Repeat), (std::vector<float>{8, 5, 6, 4}));
    EXPECT_EQ(row(ImageTexture::Wrap::Clamp), (std::vector<float>{4, 4, 8, 8}));
    EXPECT_EQ(row(ImageTexture::Wrap::Black), (std::vector<float>{0, 3, 4, 0}));
}

TEST(Texture, AnyCoordinateStaysWithinTheImage) {
    for (const float u : {-1e-30f, 1e30f, -infinity<float>, std::numeric_limits<float>::quiet_NaN()}) {
        for (const ImageTexture::Wrap wrap : {ImageTexture::Wrap::Repeat, ImageTexture::Wrap::Clamp,
                                              ImageTexture::Wrap::Black, ImageTexture::Wrap::Mirror}) {
            for (const int size : {1, 3}) {
                const Taps<float> taps = taps_at(u, side_of(size, wrap), false);
                EXPECT_LT(max(taps.first, taps.second), static_cast<uint32_t>(size)) << u;
                EXPECT_LE(taps.first_weight + taps.second_weight, 1) << u;
            }
        }
    }
}

TEST(Texture, TheFarEdgeOfAVeryWideImageIsItsLastTexel) {
    constexpr int width = (1 << 24) + 4;  // One less than this is no float, and rounds up.
    std::vector<uint8_t> texels(width);
    texels.back() = 255;
    const ImageTexture texture = texture_of({width, 1, 1, std::move(texels)});
    EXPECT_FLOAT_EQ(nearest_texel(view_of(texture), {1, 0.5f}).r, 1);
}

TEST(Texture, ScalesThenOffsets) {
    ImageTexture texture = four_texels();
    texture.mapping.scale = {2, 4};
    texture.mapping.offset = {0.25f, -0.25f};
    EXPECT_EQ(color_at(texture, 0.25f, 0.125f).r, 8);
}

TEST(Texture, BytesAreDecodedBeforeTheyAreFiltered) {
    ImageTexture texture = texture_of({2, 1, 3, std::vector<uint8_t>{0, 188, 10, 255, 188, 10}});
    EXPECT_FLOAT_EQ(color_at(texture).r, 0.5f);
    EXPECT_NEAR(color_at(texture).g, std::pow((188 / 255.0 + 0.055) / 1.055, 2.4), 1e-7);
    EXPECT_NEAR(color_at(texture).b, 10 / 255.0 / 12.92, 1e-9);
    texture.srgb = false;
    EXPECT_FLOAT_EQ(color_at(texture).g, 188 / 255.0f);
}

TEST(Texture, AlphaIsTheLastChannelAndLinearOrElseOne) {
    for (int channels = 1; channels <= 4; ++channels) {
        std::vector<uint8_t> bytes(channels - 1, 255);
        bytes.push_back(51);
        ImageTexture texture = texture_of({1, 1, channels, bytes});
        if (channels % 2 == 0) {
            EXPECT_TRUE(color_at(texture) == grey(1.0f)) << channels;
        }
        texture.channel = ImageTexture::Channel::Alpha;
        EXPECT_TRUE(color_at(texture) == grey(channels % 2 == 0 ? 0.2f : 1.0f)) << channels;
    }
}

TEST(Texture, MirrorsEveryOtherTile) {
    const ImageTexture texture = four_texels(ImageTexture::Wrap::Mirror);
    for (const float u : {0.375f, -0.375f, 1.625f, 2.375f, -7.625f}) EXPECT_EQ(color_at(texture, u, 0.25f).r, 5) << u;
    EXPECT_EQ(color_at(texture, 1, 0.25f).r, 8);
}

TEST(Texture, NearestGivesTheTexelUnderThePoint) {
    ImageTexture texture = four_texels();
    texture.filter = ImageTexture::Filter::Nearest;
    EXPECT_EQ(color_at(texture, 0.49f, 0.01f).r, 4);
    EXPECT_EQ(color_at(texture, 0.51f, -0.01f).r, 2);
    texture.wrap_u = ImageTexture::Wrap::Black;
    EXPECT_EQ(color_at(texture, 0.99f, 0.2f).r, 8);
    EXPECT_EQ(color_at(texture, 1.01f, 0.2f).r, 0);
}

TEST(Texture, TurnsFromUTowardsVAfterScaling) {
    ImageTexture texture = four_texels(ImageTexture::Wrap::Black);
    texture.mapping = {.scale = {3, 1}, .radians = pi<float> / 2, .offset = {1, 0}};
    EXPECT_EQ(color_at(texture, 0.25f, 0.25f).r, 2);  // (0.75, 0.25) turns to (-0.25, 0.75).
}

TEST(Texture, OneChannelOrTheMeanBecomesAGrey) {
    using enum ImageTexture::Channel;
    ImageTexture texture = texture_of({1, 1, 3, std::vector<float>{1, 2, 6}});
    ImageTexture grey_texture = texture_of({1, 1, 2, std::vector<float>{7, 0.5f}});
    for (const auto& [channel, value] : {std::pair{Red, 1.0f}, {Green, 2.0f}, {Blue, 6.0f}, {Mean, 3.0f}}) {
        texture.channel = grey_texture.channel = channel;
        EXPECT_TRUE(color_at(texture) == grey(value)) << value;
        EXPECT_TRUE(color_at(grey_texture) == grey(7.0f)) << value;
    }
}

TEST(Texture, SixteenBitsAreDecodedInFull) {
    ImageTexture texture = texture_of({1, 1, 1, std::vector<uint16_t>{40000}});
    constexpr double share = 40000 / 65535.0;
    EXPECT_NEAR(color_at(texture).r, std::pow((share + 0.055) / 1.055, 2.4), 1e-7);
    texture.srgb = false;
    EXPECT_NEAR(color_at(texture).r, share, 1e-7);
    texture.gamma = 2;
    EXPECT_NEAR(color_at(texture).r, share * share, 1e-7);
}

TEST(Texture, RiseIsTheSlopeInUAndV) {
    // It rises by 1 a texel to the right, and by 4 a texel downwards.
    std::vector<float> ramp(32);
    for (size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<float>(i);
    ImageTexture texture = texture_of({4, 8, 1, ramp});
    texture.mapping.scale = {-2, 1};
    const Vector2<float> slope = rise_in({.textures = {texture}}, {.uv = {0.26f, 0.45f}});
    EXPECT_NEAR(slope.x, 4 * -2, 1e-4);
    EXPECT_NEAR(slope.y, 8 * -4, 1e-4);
}

TEST(Texture, ALaneHasTheSameBitsWhateverItsNeighboursDo) {
    using enum ImageTexture::Wrap;
    const Scene scene{.textures = {four_texels(Repeat), four_texels(Clamp), four_texels(Black), four_texels(Mirror)}};
    const Textures textures = compile_textures(scene, {}, {});
    const Uint texture = lane_numbers() & 3U;
    for (int step = -40; step < 40; ++step) {
        const Vector2<float> uv{static_cast<float>(step) * 0.037f, static_cast<float>(step) * -0.013f};
        const Rgb<Float> colors = look_up(textures, texture, {.uv = {uv.x, uv.y}});
        for (int i = 0; i < lane_count; ++i) {
            EXPECT_EQ(lane(colors.r, i), look_up(textures, lane(texture, i), {.uv = uv}).r) << step;
        }
    }
}

TEST(Texture, EachLaneHasItsOwnParam) {
    const Scene scene{.textures = {four_texels(), ProductTexture{param_of(0), param_of(0)}}};
    const std::array<ParamRecord<float>, lane_count> params{{{grey(2.0f), 1}, {grey(3.0f), none}, {grey(0.5f), 0}}};
    const Rgb<Float> colors = evaluate(in_lanes(params), compile_textures(scene, {}, {}), {.uv = {0.75f, 0.25f}});
    EXPECT_EQ(lane(colors.g, 0), 128);
    EXPECT_EQ(lane(colors.g, 1), 3);
    EXPECT_EQ(lane(colors.g, 2), 4);
}

}  // namespace
}  // namespace glimt::test
