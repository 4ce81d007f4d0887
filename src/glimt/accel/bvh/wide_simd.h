#pragma once

// SIMD vectors over a node's children or a leaf's triangles: all eight at once with AVX2, otherwise four at a time.

#include <glimt/accel/bvh/tree.h>

namespace glimt::inline GLIMT_ISA {

inline constexpr int simd_width = lane_count >= bvh::fan_out ? bvh::fan_out : 4;

using FloatN [[gnu::vector_size(4 * simd_width)]] = float;
using IntN [[gnu::vector_size(4 * simd_width)]] = int32_t;

using IntQuad [[gnu::vector_size(16)]] = int32_t;

template <class T>
T load(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof(value));
    return value;
}

inline void store(void* to, auto value) { std::memcpy(to, &value, sizeof(value)); }

/// As many doubles as a register holds.
using Doubles [[gnu::vector_size(4 * lane_count)]] = double;

#if defined(__AVX512F__)

inline Doubles load_doubles(const float* from) { return _mm512_maskz_cvtps_pd(0xff, load<FloatN>(from)); }

/// Packs `doubles_at(lane)`, for each lane at which a `Doubles` begins, into one vector of floats.
inline FloatN from_doubles(auto doubles_at) { return __builtin_convertvector(doubles_at(0), FloatN); }

#elif defined(__AVX2__)

inline Doubles load_doubles(const float* from) { return _mm256_cvtps_pd(load<native::Quad>(from)); }
inline FloatN from_doubles(auto doubles_at) {
    return _mm256_set_m128(_mm256_cvtpd_ps(doubles_at(4)), _mm256_cvtpd_ps(doubles_at(0)));
}

#else

inline Doubles load_doubles(const float* from) { return Doubles{from[0], from[1]}; }
inline FloatN from_doubles(auto doubles_at) {
    return __builtin_convertvector(__builtin_shufflevector(doubles_at(0), doubles_at(2), 0, 1, 2, 3), FloatN);
}

#endif

/// The slot indices, from 0 to 7, that the lanes of vector number `part` stand for.
inline IntN slots(size_t part) {
    static constexpr std::array numbers{0, 1, 2, 3, 4, 5, 6, 7};
    return load<IntN>(numbers.data() + part * simd_width);
}

/// A position in a traversal stack. Entry distances are never negative, so they can be compared as integers.
struct StackPointer {
    bvh::NodeRef* refs;
    int32_t* distances;
};

/// One distance for each of eight slots, as the bits of a float.
using Distances = std::array<IntN, bvh::fan_out / simd_width>;

#if defined(__AVX2__)

inline uint32_t bits(IntN verdict) { return _mm256_movemask_ps(FloatN(verdict)); }
inline IntN permute(IntN row, IntN order) { return IntN(_mm256_permutevar8x32_epi32(__m256i(row), __m256i(order))); }

/// For each 8-bit mask, the indices of its set bits, one per byte.
inline constexpr auto lanes_of = [] {
    std::array<uint64_t, 256> table{};
    for (size_t mask = 0; mask < table.size(); ++mask) {
        for (int lane = 7; lane >= 0; --lane)
            table[mask] = (mask >> lane & 1) != 0 ? table[mask] << 8 | lane : table[mask];
    }
    return table;
}();

/// Stream compaction: writes those of eight node references whose distances are within the limits, and returns their
/// count. It may overwrite eight entries. If `Ordered`, it writes the distances too, in `order` unless that is null.
template <bool Ordered>
[[gnu::always_inline]] inline uint32_t compact(StackPointer to, const bvh::NodeRef* refs, Distances distances,
                                               Distances limits, const uint32_t* order = nullptr,
                                               uint32_t order_shift = 0) {
    const auto sequence = order != nullptr ? load<IntN>(order) >> (IntN{} + static_cast<int32_t>(order_shift)) : IntN{};
    const auto in_order = [&](IntN row) { return order != nullptr ? permute(row, sequence) : row; };
#if defined(__AVX512VL__)
    const __mmask8 mask = _mm256_cmple_epi32_mask(__m256i(in_order(distances[0])), __m256i(in_order(limits[0])));
    const auto pack = [&](IntN row) { return _mm256_maskz_compress_epi32(mask, __m256i(in_order(row))); };
#else
    const uint32_t mask = bits(in_order(distances[0] > limits[0])) ^ 0xff;
    const auto lanes = IntN(_mm256_cvtepu8_epi32(_mm_loadu_si64(&lanes_of[mask])));
    const IntN sources = order != nullptr ? permute(sequence, lanes) : lanes;
    const auto pack = [&](IntN row) { return permute(row, sources); };
#endif
    store(to.refs, pack(load<IntN>(refs)));
    if constexpr (Ordered) store(to.distances, pack(distances[0]));
    return __builtin_popcount(mask);
}

#else

inline uint32_t bits(IntN verdict) { return native::bits(verdict); }

template <bool Ordered>
[[gnu::always_inline]] inline uint32_t compact(StackPointer to, const bvh::NodeRef* refs, Distances distances,
                                               Distances limits, const uint32_t* order = nullptr,
                                               uint32_t order_shift = 0) {
    const auto each_distance = std::bit_cast<std::array<int32_t, bvh::fan_out>>(distances);
    const auto each_dropped =
        std::bit_cast<std::array<int32_t, bvh::fan_out>>(Distances{distances[0] > limits[0], distances[1] > limits[1]});
    uint32_t count = 0;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < bvh::fan_out; ++i) {
        const uint32_t lane = order != nullptr ? order[i] >> order_shift & 7 : i;
        to.refs[count] = refs[lane];
        if constexpr (Ordered) to.distances[count] = each_distance[lane];
        count += 1 + each_dropped[lane];
    }
    return count;
}

#endif

inline int32_t least_of(Distances distances) {
    const auto lesser = [](auto a, auto b) { return a < b ? a : b; };
    const auto halves = std::bit_cast<std::array<IntQuad, 2>>(distances);
    IntQuad least = lesser(halves[0], halves[1]);
    least = lesser(least, __builtin_shufflevector(least, least, 2, 3, 0, 1));
    return lesser(least, __builtin_shufflevector(least, least, 1, 0, 3, 2))[0];
}

/// A mask of the slots whose distance equals `distance`.
inline uint32_t slots_with(Distances distances, int32_t distance) {
    uint32_t mask = 0;
    for (size_t part = 0; part < distances.size(); ++part)
        mask |= bits(distances[part] == distance) << (part * simd_width);
    return mask;
}

}  // namespace glimt::inline GLIMT_ISA
