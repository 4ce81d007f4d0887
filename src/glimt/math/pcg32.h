#pragma once

#include <glimt/math/scalar.h>

#include <bit>
#include <cstdint>

namespace glimt {

/// The generator XSH-RR 64/32 of O'Neill 2014, "PCG: A Family of Simple Fast Space-Efficient Statistically Good
/// Algorithms for Random Number Generation". The defaults are those of its reference implementation.
struct Pcg32 {
    static constexpr uint64_t multiplier = 6364136223846793005;

    uint64_t state = 0x853c49e6748fea9b;
    /// Selects the stream. It must be odd.
    uint64_t increment = 0xda3e39cb94b95bdb;
};

inline namespace GLIMT_ISA {

/// A seeded generator. Each stream below 2^63 is a different sequence.
constexpr Pcg32 seeded_pcg32(uint64_t seed, uint64_t stream = 0) {
    const uint64_t increment = 2 * stream + 1;
    return {.state = (seed + increment) * Pcg32::multiplier + increment, .increment = increment};
}

constexpr uint32_t next_bits(Pcg32& random) {
    const uint64_t state = random.state;
    random.state = state * Pcg32::multiplier + random.increment;
    return std::rotr(static_cast<uint32_t>((state ^ (state >> 18)) >> 27), static_cast<int>(state >> 59));
}

/// Uniform in [0, bound), without the bias of a plain remainder. A bound of 0 gives 0.
constexpr uint32_t next_below(Pcg32& random, uint32_t bound) {
    if (bound == 0) return 0;
    const uint32_t surplus = (0 - bound) % bound;  // 2^32 modulo the bound.
    uint32_t bits = next_bits(random);
    while (bits < surplus) bits = next_bits(random);
    return bits % bound;
}

/// Uniform in [0, 1). A float takes one step and a double two.
template <std::floating_point F>
constexpr F next_uniform(Pcg32& random) {
    const uint64_t high = next_bits(random);
    if constexpr (std::same_as<F, float>) {
        return static_cast<F>(high >> 8) * 0x1p-24f;
    } else {
        return static_cast<F>((high << 32 | next_bits(random)) >> 11) * 0x1p-53;
    }
}

/// Jumps ahead, or back, in logarithmic time (Brown 1994, "Random Number Generation with Arbitrary Strides").
constexpr void jump(Pcg32& random, int64_t steps) {
    uint64_t factor = Pcg32::multiplier, addend = random.increment;
    for (auto left = static_cast<uint64_t>(steps); left != 0; left /= 2) {
        if (left % 2 == 1) random.state = random.state * factor + addend;
        addend *= factor + 1;
        factor *= factor;
    }
}

}  // namespace GLIMT_ISA
}  // namespace glimt
