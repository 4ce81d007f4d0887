#pragma once

#include <glimt/scene/scene.h>
#include <glimt/simd/records.h>

namespace glimt {

/// Spreads a pixel's samples in proportion to its filter, so that each has weight 1 and belongs to one pixel (Ernst,
/// Stamminger and Greiner 2006, "Filter Importance Sampling").
struct FilterTable {
    static constexpr int steps = 1024;

    /// The offsets from the pixel's centre that have 0, 1, ... `steps` equal shares of the filter to their left.
    std::vector<float> offsets;
};

[[nodiscard]] FilterTable tabulate(const Filter& filter);

inline namespace GLIMT_ISA {

/// An offset along x or y, in pixels.
template <Real F>
F sample(const FilterTable& filter, F u) {
    const F position = u * float{FilterTable::steps};
    const UintOf<F> step = to_uint(position);
    return mix(gather(filter.offsets, step), gather(filter.offsets, step + 1U), position - to_float(step));
}

}  // namespace GLIMT_ISA
}  // namespace glimt
