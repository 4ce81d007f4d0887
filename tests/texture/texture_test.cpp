#include <glimt/texture/texture.h>

#include "support/lanes.h"

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

ImageTexture texture_of(Image image) { return {.image = std::make_shared<Image>(std::move(image))}; }

/// 1 and 2 above, 4 and 8 below.
ImageTexture four_texels(ImageTexture::Wrap wrap = ImageTexture::Wrap::Repeat) {
    ImageTexture texture = texture_of({2, 2, 1, std::vector<float>{1, 2, 4, 8}});
    texture.wrap_u = texture.wrap_v = wrap;
    return texture;
}

Rgb<float> color_at(const ImageTexture& texture, float u = 0.5f, float v = 0.5f) {
    return evaluate(compile(Paint{grey(1.0f), 0}), Textures{{view_of(texture)}}, {.uv = {u, v}});
}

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
        for (const ImageTexture::Wrap wrap :
             {ImageTexture::Wrap::Repeat, ImageTexture::Wrap::Clamp, ImageTexture::Wrap::Black}) {
            for (const int size : {1, 3}) {
                const Taps taps = taps_at(u, size, wrap);
                EXPECT_TRUE(min(taps.first, taps.second) >= 0 && max(taps.first, taps.second) < size) << u;
                EXPECT_LE(taps.first_weight + taps.second_weight, 1) << u;
            }
        }
    }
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

TEST(Texture, GradientIsTheSlopeInUAndV) {
    // It rises by 1 a texel to the right, and by 4 a texel downwards.
    std::vector<float> ramp(32);
    for (size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<float>(i);
    ImageTexture texture = texture_of({4, 8, 1, ramp});
    texture.mapping.scale = {-2, 1};
    const Vector2<float> slope =
        gradient(compile(Paint{grey(0.5f), 0}), Textures{{view_of(texture)}}, {.uv = {0.26f, 0.45f}});
    EXPECT_NEAR(slope.x, 0.5 * 4 * -2, 1e-4);
    EXPECT_NEAR(slope.y, 0.5 * 8 * -4, 1e-4);
}

TEST(Texture, EachLaneHasItsOwnPaint) {
    const std::array textures{four_texels(), texture_of({1, 1, 1, std::vector<float>{7}})};
    const Textures views{{view_of(textures[0]), view_of(textures[1])}};
    const std::array<PaintRecord<float>, lane_count> paints{{{grey(2.0f), 1}, {grey(3.0f), none}, {grey(0.5f), 0}}};
    const Rgb<Float> colors = evaluate(in_lanes(paints), views, {.uv = {0.75f, 0.25f}});
    EXPECT_EQ(lane(colors.g, 0), 14);
    EXPECT_EQ(lane(colors.g, 1), 3);
    EXPECT_EQ(lane(colors.g, 2), 4);
}

}  // namespace
}  // namespace glimt::test
