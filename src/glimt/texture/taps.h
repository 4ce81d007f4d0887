#pragma once

#include <glimt/scene/texture.h>
#include <glimt/simd/lanes.h>

namespace glimt {

/// An image's size and wrap mode along one axis.
template <class F>
struct ImageSide {
    F size{1};
    /// An `ImageTexture::Wrap`.
    UintOf<F> wrap{};
};

/// The two taps of a bilinear filter along one axis: the texels around a coordinate, and their weights.
template <class F>
struct Taps {
    UintOf<F> first, second;
    F first_weight, second_weight;
};

inline namespace GLIMT_ISA {

inline ImageSide<float> side_of(int size, ImageTexture::Wrap wrap) {
    constexpr int exact_floats = 1 << 24;  // A size that rounded up as a float would index out of bounds.
    return {static_cast<float>(min(size, exact_floats)), static_cast<uint32_t>(wrap)};
}

/// The filter taps at `x`, where the image spans 0 to 1. They are in bounds for any `x`.
template <Real F>
Taps<F> taps_at(F x, ImageSide<F> side, Mask<F> is_nearest) {
    const auto wraps_as = [&](ImageTexture::Wrap wrap) { return side.wrap == static_cast<uint32_t>(wrap); };
    const Mask<F> repeats = wraps_as(ImageTexture::Wrap::Repeat), fades = wraps_as(ImageTexture::Wrap::Black);
    const F mirrored = abs(x - 2.0f * floor(0.5f * x + 0.5f));
    x = select(repeats, x - floor(x), select(wraps_as(ImageTexture::Wrap::Mirror), mirrored, x));

    const F in_texels = clamp(x, -1.0f, 2.0f) * side.size - 0.5f;
    const F left = floor(in_texels), right = left + 1.0f, last = side.size - 1.0f;
    const F weight = select(is_nearest, select(in_texels - left < 0.5f, F(0), F(1)), in_texels - left);
    const F first = select(repeats && left < 0.0f, last, clamp(left, 0.0f, last));
    const F second = select(repeats && right > last, F(0), clamp(right, 0.0f, last));
    return {to_uint(first), to_uint(second), select(fades && first != left, F(0), 1.0f - weight),
            select(fades && second != right, F(0), weight)};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
