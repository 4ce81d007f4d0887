#pragma once

// Finds where to divide references by the surface area heuristic, over bins (Wald 2007).

#include <glimt/accel/bvh/reference.h>

#include <span>

namespace glimt::bvh {

/// Equal slices of a box along each axis.
struct Binning {
    Quad start{}, scale{};
    int count = 0;

    Binning() = default;
    Binning(const Bounds& bounds, int bins);

    [[nodiscard]] auto bins_of(Quad point) const {
        using Ints [[gnu::vector_size(16)]] = int32_t;
        const Quad place = (point - start) * scale, last = Quad{} + static_cast<float>(count - 1);
        const Quad from_zero = place > 0 ? place : Quad{};
        return __builtin_convertvector(from_zero < last ? from_zero : last, Ints);
    }

    /// The low side of a bin.
    [[nodiscard]] float position(int axis, int bin) const {
        return start[axis] + static_cast<float>(bin) / scale[axis];
    }
};

struct Split {
    /// The sum over both sides of area times the leaves that they would fill. Infinite if there is no split.
    float cost = infinity<float>;
    Binning binning;
    int axis = 0;
    /// The first bin of the upper side.
    int bin = 0;
    Bounds below, above;
    /// The references on both sides together.
    size_t references = 0;
};

inline Quad center_of(const Bounds& bounds) { return (bounds.low + bounds.high) * 0.5f; }

/// Divides the references by their centres, which lie within `centers`. Areas are in the square of `unit`.
[[nodiscard]] Split find_object_split(std::span<const Reference> references, const Bounds& centers, float unit);

/// Divides space, cutting the references that lie on both sides (Stich, Friedrich and Dietrich 2009, "Spatial Splits in
/// Bounding Volume Hierarchies").
[[nodiscard]] Split find_spatial_split(const Items& items, std::span<const Reference> references, const Bounds& bounds,
                                       float unit);

/// For a spatial split: the first and last bin of a reference along each axis. What only grazes a bin is not in it.
inline auto bins_reached(const Binning& binning, const Reference& reference) {
    const Quad graze = 0.01f / binning.scale, center = center_of(reference);
    const Quad low = reference.low + graze, high = reference.high - graze;
    return std::array{binning.bins_of(low < center ? low : center), binning.bins_of(high > center ? high : center)};
}

}  // namespace glimt::bvh
