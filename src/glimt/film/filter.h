#pragma once

#include <glimt/scene/filter.h>
#include <glimt/simd/records.h>

#include <vector>

namespace glimt {

/// Spreads a pixel's samples in proportion to its filter's magnitude, so that each has weight 1 or -1 and belongs to
/// one pixel (Ernst, Stamminger and Greiner 2006, "Filter Importance Sampling").
struct FilterTable {
    static constexpr int steps = 1024;

    struct Axis {
        /// The offsets from the pixel's centre that have 0, 1, ... `steps` equal shares of the magnitude before them.
        std::vector<float> offsets;
        /// The filter's sign from each offset to the next.
        std::vector<float> signs;
    };

    Axis x, y;
    /// If it has, a pixel is its samples' signed sum over the sum of their signs.
    bool has_negative_lobes = false;
    /// What the mean of many samples' signs tends to.
    double mean_sign = 1;
};

template <class F>
struct FilterSample {
    /// In pixels.
    Vector2<F> offset;
    /// 1 or -1.
    F sign;
};

[[nodiscard]] FilterTable tabulate(const Filter& filter);

/// Along one axis, one of the pixels whose filters reach an image point. Its weight is the filter's value there over
/// the chance of that pixel.
struct PixelChoice {
    int pixel = 0;
    float weight = 0;
};

[[nodiscard]] PixelChoice choose_pixel(const FilterTable::Axis& axis, float point, float u);

inline namespace GLIMT_ISA {

template <Real F>
FilterSample<F> sample(const FilterTable& filter, Vector2<F> u) {
    F sign(1);
    const auto along = [&](const FilterTable::Axis& axis, F share) {
        const F position = share * float{FilterTable::steps};
        const UintOf<F> step = to_uint(position);
        if (filter.has_negative_lobes) [[unlikely]] {
            sign = sign * gather(axis.signs, step);
        }
        return mix(gather(axis.offsets, step), gather(axis.offsets, step + 1U), position - to_float(step));
    };
    const Vector2<F> offset{along(filter.x, u.x), along(filter.y, u.y)};
    return {offset, sign};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
