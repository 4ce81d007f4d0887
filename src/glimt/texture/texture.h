#pragma once

#include <glimt/scene/material.h>
#include <glimt/simd/lanes.h>

#include <span>

namespace glimt {

/// A texture ready for look-ups. It points into an image, which must outlive it.
struct TextureView {
    /// One of these holds the texels. Bytes stay bytes, to spare the cache, and `byte_values` decodes them.
    const uint8_t* bytes = nullptr;
    const float* floats = nullptr;
    const float* byte_values = nullptr;
    int width = 1, height = 1;
    /// Values from one texel to the next, and from its red to its green: 0 for a single channel.
    size_t texel_stride = 1, channel_stride = 0;
    Texture::Wrap wrap_x{}, wrap_y{};
    Vector2<float> scale{}, offset{};
};

/// A `Paint` as a record.
template <class F>
struct PaintRecord {
    Rgb<F> value{};
    UintOf<F> texture = none;
};

[[nodiscard]] TextureView view_of(const Texture& texture);
[[nodiscard]] PaintRecord<float> compile(const Paint& paint);

inline namespace GLIMT_ISA {

/// The linear colour of a texel. It must be within the image.
inline Rgb<float> texel(const TextureView& view, int x, int y) {
    const size_t red = (static_cast<size_t>(y) * view.width + x) * view.texel_stride;
    const size_t green = red + view.channel_stride, blue = green + view.channel_stride;
    if (view.floats != nullptr) return {view.floats[red], view.floats[green], view.floats[blue]};
    return {view.byte_values[view.bytes[red]], view.byte_values[view.bytes[green]], view.byte_values[view.bytes[blue]]};
}

/// The two texels around a coordinate along one side of an image, and their weights.
struct Taps {
    int first, second;
    float first_weight, second_weight;
};

inline Taps taps_at(float x, int size, Texture::Wrap wrap) {
    const bool repeats = wrap == Texture::Wrap::Repeat;
    const float in_texels = clamp(repeats ? x - floor(x) : x, -1.0f, 2.0f) * static_cast<float>(size) - 0.5f;
    const float left = floor(in_texels), weight = in_texels - left;
    const int first = static_cast<int>(left), second = first + 1;
    if (repeats) return {first < 0 ? size - 1 : first, second < 0 || second == size ? 0 : second, 1 - weight, weight};
    const auto inside = [&](int i) { return min(max(i, 0), size - 1); };
    const auto counts = [&](int i) { return wrap == Texture::Wrap::Clamp || i == inside(i); };
    return {inside(first), inside(second), counts(first) ? 1 - weight : 0, counts(second) ? weight : 0};
}

/// At a point of the unit square, whose y runs down the image.
inline Rgb<float> bilinear(const TextureView& view, Vector2<float> point) {
    const Taps x = taps_at(point.x, view.width, view.wrap_x), y = taps_at(point.y, view.height, view.wrap_y);
    const auto along = [&](int row) {
        return texel(view, x.first, row) * x.first_weight + texel(view, x.second, row) * x.second_weight;
    };
    return along(y.first) * y.first_weight + along(y.second) * y.second_weight;
}

inline Rgb<float> nearest_texel(const TextureView& view, Vector2<float> point) {
    const auto index = [](float x, int size) {
        return static_cast<int>(clamp(x * static_cast<float>(size), 0.0f, static_cast<float>(size - 1)));
    };
    return texel(view, index(point.x, view.width), index(point.y, view.height));
}

/// `color_of(i)` in each lane i of the mask, and white in the others. Texels lie all over memory, so lanes fetch
/// them one by one.
template <Real F>
Rgb<F> colors_of_lanes(Mask<F> mask, auto color_of) {
    auto channels =
        std::bit_cast<std::array<std::array<float, std::is_arithmetic_v<F> ? 1 : lane_count>, 3>>(grey(F(1)));
    for_each_lane(mask, [&](int i) {
        const Rgb<float> color = color_of(i);
        channels[0][i] = color.r;
        channels[1][i] = color.g;
        channels[2][i] = color.b;
    });
    return std::bit_cast<Rgb<F>>(channels);
}

template <Real F>
[[gnu::noinline, gnu::flatten]] Rgb<F> look_up(std::span<const TextureView> textures, UintOf<F> texture,
                                               Vector2<F> uv) {
    return colors_of_lanes<F>(texture != none, [&](int i) {
        const TextureView& view = textures[lane(texture, i)];
        return bilinear(
            view, {lane(uv.x, i) * view.scale.x + view.offset.x, 1 - (lane(uv.y, i) * view.scale.y + view.offset.y)});
    });
}

template <Real F>
Rgb<F> evaluate(const PaintRecord<F>& paint, std::span<const TextureView> textures, Vector2<F> uv) {
    return any(paint.texture != none) ? paint.value * look_up(textures, paint.texture, uv) : paint.value;
}

/// How fast the paint, as a number, grows with u and with v: by differences over a texel, about `uv`.
template <Real F>
Vector2<F> gradient(const PaintRecord<F>& paint, std::span<const TextureView> textures, Vector2<F> uv) {
    Vector2<F> step{F(1), F(1)};
    for_each_lane(paint.texture != none, [&](int i) {
        const TextureView& view = textures[lane(paint.texture, i)];
        set_lane(step.x, i, 0.5f / max(abs(view.scale.x) * static_cast<float>(view.width), 1.0f));
        set_lane(step.y, i, 0.5f / max(abs(view.scale.y) * static_cast<float>(view.height), 1.0f));
    });
    const auto rise = [&](Vector2<F> by) {
        return 0.5f * mean(evaluate(paint, textures, uv + by) - evaluate(paint, textures, uv - by));
    };
    return {rise({step.x, F(0)}) / step.x, rise({F(0), step.y}) / step.y};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
