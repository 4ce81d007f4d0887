#pragma once

// Vectors over a node's children or a leaf's triangles: all eight at once with AVX2, otherwise four at a time.

#include <glimt/accel/bvh/tree.h>

namespace glimt::inline GLIMT_ISA {

inline constexpr int row_width = lane_count >= bvh::fan_out ? bvh::fan_out : 4;

using Row [[gnu::vector_size(4 * row_width)]] = float;
using IntRow [[gnu::vector_size(4 * row_width)]] = int32_t;

template <class T>
T load(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof(value));
    return value;
}

inline void store(void* to, auto value) { std::memcpy(to, &value, sizeof(value)); }

/// Links with the distances at which a ray enters their boxes. Those are never negative, so they compare as integers.
struct Waiting {
    bvh::Link* links;
    int32_t* distances;
};

/// A row's comparisons as a whole: each lane is all ones or zero.
using Verdicts = std::array<IntRow, bvh::fan_out / row_width>;

#if defined(__AVX2__)

inline uint32_t bits(IntRow verdict) { return _mm256_movemask_ps(Row(verdict)); }
inline IntRow permute(IntRow row, IntRow order) {
    return IntRow(_mm256_permutevar8x32_epi32(__m256i(row), __m256i(order)));
}

/// For each mask, the lanes that are not in it, a byte each.
inline constexpr auto lanes_outside = [] {
    std::array<uint64_t, 256> table{};
    for (size_t mask = 0; mask < table.size(); ++mask) {
        for (int lane = 7; lane >= 0; --lane)
            table[mask] = (mask >> lane & 1) == 0 ? table[mask] << 8 | lane : table[mask];
    }
    return table;
}();

/// Writes those of eight links that are not `dropped`, and gives their number. If `Ordered`, their distances go with
/// them, and they go in the given order, or in their own if that is null. It may write eight entries in any case.
template <bool Ordered>
[[gnu::always_inline]] inline uint32_t keep(Waiting to, const bvh::Link* links, Verdicts distances, Verdicts dropped,
                                            const uint32_t* order = nullptr, uint32_t order_shift = 0) {
    IntRow sequence{};
    if (order != nullptr) {
        sequence = load<IntRow>(order) >> (IntRow{} + static_cast<int32_t>(order_shift));
        dropped[0] = permute(dropped[0], sequence);
    }
    const uint32_t mask = bits(dropped[0]);
    auto kept = IntRow(_mm256_cvtepu8_epi32(_mm_loadu_si64(&lanes_outside[mask])));
    if (order != nullptr) kept = permute(sequence, kept);
    store(to.links, permute(load<IntRow>(links), kept));
    if constexpr (Ordered) store(to.distances, permute(distances[0], kept));
    return bvh::fan_out - __builtin_popcount(mask);
}

#else

inline uint32_t bits(IntRow verdict) { return native::bits(verdict); }

template <bool Ordered>
[[gnu::always_inline]] inline uint32_t keep(Waiting to, const bvh::Link* links, Verdicts distances, Verdicts dropped,
                                            const uint32_t* order = nullptr, uint32_t order_shift = 0) {
    const auto each_distance = std::bit_cast<std::array<int32_t, bvh::fan_out> >(distances);
    const auto each_dropped = std::bit_cast<std::array<int32_t, bvh::fan_out> >(dropped);
    uint32_t count = 0;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < bvh::fan_out; ++i) {
        const uint32_t lane = order != nullptr ? order[i] >> order_shift & 7 : i;
        to.links[count] = links[lane];
        if constexpr (Ordered) to.distances[count] = each_distance[lane];
        count += 1 + each_dropped[lane];
    }
    return count;
}

#endif

}  // namespace glimt::inline GLIMT_ISA
