#pragma once

// Finds splits by the binned surface area heuristic, or SAH (Wald 2007).

#include <glimt/accel/bvh/reference.h>

#include <span>

namespace glimt::bvh {

/// Equally wide bins along each axis of a box.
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

    /// The coordinate of a bin's lower boundary.
    [[nodiscard]] float position(int axis, int bin) const {
        return start[axis] + static_cast<float>(bin) / scale[axis];
    }
};

struct Split {
    /// The SAH cost: area times leaf count, summed over both sides. Infinite if there is no split.
    float cost = infinity<float>;
    Binning binning;
    int axis = 0;
    /// The first bin of the upper side.
    int bin = 0;
    Bounds below, above;
    /// The number of references on both sides together.
    size_t references = 0;
};

inline Quad center_of(const Bounds& bounds) { return (bounds.low + bounds.high) * 0.5f; }

/// The best object split, by the centroids, whose bounds are `centers`. Lengths are scaled by `unit`.
[[nodiscard]] Split find_object_split(std::span<const Reference> references, const Bounds& centers, float unit);

/// The best SBVH spatial split, which clips straddling references (Stich, Friedrich and Dietrich 2009, "Spatial Splits
/// in Bounding Volume Hierarchies").
[[nodiscard]] Split find_spatial_split(const Items& items, std::span<const Reference> references, const Bounds& bounds,
                                       float unit);

/// The first and last spatial bin of a reference along each axis. A bin that it barely touches does not count.
inline auto bins_reached(const Binning& binning, const Reference& reference) {
    const Quad graze = 0.01f / binning.scale, center = center_of(reference);
    const Quad low = reference.low + graze, high = reference.high - graze;
    return std::array{binning.bins_of(low < center ? low : center), binning.bins_of(high > center ? high : center)};
}

}  // namespace glimt::bvh
