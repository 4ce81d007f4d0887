#pragma once

#include <glimt/simd/records.h>
#include <glimt/texture/taps.h>

namespace glimt {

/// An image ready for look-ups. It points into an image, which must outlive it.
struct ImageView {
    /// One of these holds the texels. Integers stay encoded, to spare the cache, and `decoded` is their look-up table.
    const uint8_t* bytes = nullptr;
    const uint16_t* words = nullptr;
    const float* floats = nullptr;
    std::shared_ptr<const float> decoded{};
    int width = 1, height = 1;
    /// In values.
    size_t texel_stride = 1;
    /// Whether it views three channels. A single one is grey.
    bool is_color = false;
    ImageTexture::Wrap wrap_x{}, wrap_y{};
};

[[nodiscard]] ImageView view_of(const ImageTexture& texture);

inline namespace GLIMT_ISA {

/// Of a texel's first value.
inline size_t index_of(const ImageView& view, size_t x, size_t y) { return (y * view.width + x) * view.texel_stride; }

/// Calls `use` with a function from a texel's x and y to its linear colour, specialised for the texel type.
Rgb<float> with_texels(const ImageView& view, auto use) {
    const auto through = [&](auto value) {
        if (!view.is_color) return use([&](size_t x, size_t y) { return grey(value(index_of(view, x, y))); });
        return use([&](size_t x, size_t y) {
            const size_t red = index_of(view, x, y);
            return Rgb<float>{value(red), value(red + 1), value(red + 2)};
        });
    };
    const float* decoded = view.decoded.get();
    if (view.bytes != nullptr) return through([&](size_t i) { return decoded[view.bytes[i]]; });
    if (view.floats != nullptr) return through([&](size_t i) { return view.floats[i]; });
    return through([&](size_t i) { return decoded[view.words[i]]; });
}

/// The linear colour of a texel. It must be within the image.
inline Rgb<float> texel(const ImageView& view, int x, int y) {
    return with_texels(view, [&](auto texel_at) { return texel_at(x, y); });
}

/// Calls `visit(point, color)` for each texel, at its middle in the unit square.
void for_each_texel(const ImageView& view, auto visit) {
    for (int y = 0; y < view.height; ++y) {
        for (int x = 0; x < view.width; ++x) {
            visit(Vector2<double>{(x + 0.5) / view.width, (y + 0.5) / view.height}, cast<double>(texel(view, x, y)));
        }
    }
}

inline Rgb<float> blend(const ImageView& view, const Taps<float>& x, const Taps<float>& y) {
    return with_texels(view, [&](auto texel_at) {
        const auto along = [&](uint32_t row) {
            return texel_at(x.first, row) * x.first_weight + texel_at(x.second, row) * x.second_weight;
        };
        return along(y.first) * y.first_weight + along(y.second) * y.second_weight;
    });
}

/// Starts to load what `blend` will read, so that the cache misses of all lanes overlap.
inline void prefetch(const ImageView& view, const Taps<float>& x, const Taps<float>& y) {
    for (const uint32_t row : {y.first, y.second}) {
        const size_t i = index_of(view, x.first, row);
        if (view.bytes != nullptr) __builtin_prefetch(view.bytes + i);
        if (view.words != nullptr) __builtin_prefetch(view.words + i);
        if (view.floats != nullptr) __builtin_prefetch(view.floats + i);
    }
}

inline Rgb<float> nearest_texel(const ImageView& view, Vector2<float> point) {
    const auto index = [](float x, int size) {
        const auto side = static_cast<float>(size);  // Above 2^24 this may be rounded up.
        return min(static_cast<int>(clamp(x * side, 0.0f, side)), size - 1);
    };
    return texel(view, index(point.x, view.width), index(point.y, view.height));
}

/// `color_of(i)` in each lane i of the mask, and white in the others. Texels are scattered, so fetches are scalar.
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

/// Each lane's taps, for scalar code.
template <Real F>
[[gnu::always_inline]] inline auto by_lane(const Taps<F>& taps) {
    if constexpr (std::is_arithmetic_v<F>) {
        return std::array{taps};
    } else {
        std::array<Taps<float>, lane_count + 1> each;
        append(each.data(), taps, all_lanes<F>());
        return each;
    }
}

/// A bilinear look-up at a point of the unit square, whose y runs down the image.
template <Real F>
[[gnu::noinline, gnu::flatten]] Rgb<F> bilinear(const ImageView& view, Vector2<F> point) {
    const auto taps_along = [](F x, ImageSide<float> side) {
        return by_lane(taps_at<F>(x, {side.size, side.wrap}, no_lanes<F>()));
    };
    const auto xs = taps_along(point.x, side_of(view.width, view.wrap_x));
    const auto ys = taps_along(point.y, side_of(view.height, view.wrap_y));
    for_each_lane(all_lanes<F>(), [&](int i) { prefetch(view, xs[i], ys[i]); });
    return colors_of_lanes<F>(all_lanes<F>(), [&](int i) { return blend(view, xs[i], ys[i]); });
}

}  // namespace GLIMT_ISA
}  // namespace glimt
