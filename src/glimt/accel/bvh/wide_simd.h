#pragma once

// SIMD vectors over a node's children or a leaf's triangles: all eight at once with AVX2, otherwise four at a time.

#include <glimt/accel/bvh/tree.h>

namespace glimt::inline GLIMT_ISA {

inline constexpr int simd_width = lane_count >= bvh::fan_out ? bvh::fan_out : 4;

using FloatN [[gnu::vector_size(4 * simd_width)]] = float;
using IntN [[gnu::vector_size(4 * simd_width)]] = int32_t;

template <class T>
T load(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof(value));
    return value;
}

inline void store(void* to, auto value) { std::memcpy(to, &value, sizeof(value)); }

// These give `b` if either is NaN.
inline FloatN lesser(FloatN a, FloatN b) { return a < b ? a : b; }
inline FloatN greater(FloatN a, FloatN b) { return a > b ? a : b; }

inline FloatN magnitude(FloatN x) { return FloatN(IntN(x) & 0x7fffffff); }

/// A position in a traversal stack. Entry distances are never negative, so they can be compared as integers.
struct StackPointer {
    bvh::NodeRef* refs;
    int32_t* distances;
};

/// One distance for each of eight slots, as the bits of a float.
using Distances = std::array<IntN, bvh::fan_out / simd_width>;

/// An order of the slots: the i-th is in three bits of word i, from `shift` up. Without words they keep their order.
struct Order {
    const uint32_t* words = nullptr;
    uint32_t shift = 0;
};

#if defined(__AVX2__)

inline uint32_t bits(IntN verdict) { return _mm256_movemask_ps(FloatN(verdict)); }
inline IntN permute(IntN row, IntN order) { return IntN(_mm256_permutevar8x32_epi32(__m256i(row), __m256i(order))); }

inline IntN in_order(IntN row, Order order) {
    return order.words != nullptr ? permute(row, load<IntN>(order.words) >> static_cast<int32_t>(order.shift)) : row;
}

/// Moves the lanes of the mask to the front.
inline IntN compress(IntN row, uint32_t mask) {
#if defined(__AVX512VL__)
    return IntN(_mm256_maskz_compress_epi32(static_cast<__mmask8>(mask), __m256i(row)));
#else
    alignas(32) static constexpr auto lanes_of = [] {
        std::array<std::array<int32_t, bvh::fan_out>, 256> table{};
        for (size_t each = 0; each < table.size(); ++each) {
            for (int lane = 0, count = 0; lane < bvh::fan_out; ++lane) {
                if ((each >> lane & 1) != 0) table[each][count++] = lane;
            }
        }
        return table;
    }();
    return permute(row, load<IntN>(&lanes_of[mask]));
#endif
}

/// Stream compaction: writes the node references whose distances are within the limits, in that order, and returns
/// their count. It may overwrite eight entries. If `Ordered`, it writes their distances too.
template <bool Ordered>
[[gnu::always_inline]] inline uint32_t compact(StackPointer to, const bvh::NodeRef* refs, Distances distances,
                                               Distances limits, Order order = {}) {
    const uint32_t mask = bits(in_order(distances[0] > limits[0], order)) ^ 0xff;
    const auto pack = [&](IntN row) {
        if (order.words == nullptr) return compress(row, mask);
        return permute(row, compress(load<IntN>(order.words) >> static_cast<int32_t>(order.shift), mask));
    };
    const IntN packed_refs = pack(load<IntN>(refs)), packed_distances = pack(distances[0]);
    store(to.refs, packed_refs);
    if constexpr (Ordered) store(to.distances, packed_distances);
    return __builtin_popcount(mask);
}

#else

inline uint32_t bits(IntN verdict) { return native::bits(verdict); }

template <bool Ordered>
[[gnu::always_inline]] inline uint32_t compact(StackPointer to, const bvh::NodeRef* refs, Distances distances,
                                               Distances limits, Order order = {}) {
    const uint32_t mask = (bits(distances[0] > limits[0]) | bits(distances[1] > limits[1]) << simd_width) ^ 0xff;
    const auto each_distance = std::bit_cast<std::array<int32_t, bvh::fan_out> >(distances);
    uint32_t count = 0;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < bvh::fan_out; ++i) {
        const uint32_t lane = order.words != nullptr ? order.words[i] >> order.shift & 7 : i;
        to.refs[count] = refs[lane];
        if constexpr (Ordered) to.distances[count] = each_distance[lane];
        count += mask >> lane & 1;
    }
    return count;
}

#endif

}  // namespace glimt::inline GLIMT_ISA
