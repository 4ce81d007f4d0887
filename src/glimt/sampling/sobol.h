#pragma once

// Owen-scrambled Sobol points by hashing (Burley 2020, "Practical Hash-based Owen Scrambling"). Each decision along a
// path gets its own shuffled and scrambled copy of the first Sobol dimensions (padding), so samplers are stateless.

#include <glimt/math/vector.h>
#include <glimt/sampling/hash.h>

namespace glimt {

/// One sample index in one decorrelated sequence, such as a pixel's.
template <class F>
struct Sampler {
    UintOf<F> stream;
    /// The sample index with its bits reversed, as the scrambling needs it.
    UintOf<F> reversed_index;
};

inline namespace GLIMT_ISA {

template <class U>
U reverse_bits(U x) {
    x = ((x >> 1) & 0x55555555U) | ((x & 0x55555555U) << 1);
    x = ((x >> 2) & 0x33333333U) | ((x & 0x33333333U) << 2);
    x = ((x >> 4) & 0x0f0f0f0fU) | ((x & 0x0f0f0f0fU) << 4);
    x = ((x >> 8) & 0x00ff00ffU) | ((x & 0x00ff00ffU) << 8);
    return (x >> 16) | (x << 16);
}

/// Owen-scrambles a fraction whose bits are reversed: a bit depends only on those below it (Laine and Karras 2011).
/// The steps and constants are Vegdahl's (2021, "Building a Better LK Hash").
template <class U>
U scramble_reversed(U x, U seed) {
    x = x ^ (x * 0x3d20adeaU);
    x = (x + seed) * ((seed >> 16) | 1U);
    x = x ^ (x * 0x05526c56U);
    return x ^ (x * 0x53a22864U);
}

/// Sobol's second dimension, bit-reversed. Its generator matrix, Pascal's triangle mod 2, factors into five XOR-shifts.
template <class U>
U second_sobol_reversed(U index) {
    index = index ^ (index >> 16);
    index = index ^ ((index >> 8) & 0x00ff00ffU);
    index = index ^ ((index >> 4) & 0x0f0f0f0fU);
    index = index ^ ((index >> 2) & 0x33333333U);
    return index ^ ((index >> 1) & 0x55555555U);
}

template <class F>
Sampler<F> make_sampler(UintOf<F> stream, UintOf<F> index) {
    return {stream, reverse_bits(index)};
}

/// The same sample index in an independent sequence: for the next bounce, or for each child of a split path.
template <class F>
Sampler<F> branch(Sampler<F> sampler, uint32_t child) {
    return {hash(sampler.stream, ~child), sampler.reversed_index};
}

/// A uniform 32-bit fraction for one decision.
template <class F>
UintOf<F> uniform_bits(Sampler<F> sampler, uint32_t decision) {
    const UintOf<F> seed = hash(sampler.stream, decision);
    const UintOf<F> index = reverse_bits(scramble_reversed(sampler.reversed_index, seed));
    return reverse_bits(scramble_reversed(index, hash(seed)));
}

/// A uniform number in [0, 1) for one decision.
template <class F>
F uniform(Sampler<F> sampler, uint32_t decision) {
    return to_fraction(uniform_bits(sampler, decision));
}

/// A uniform point of [0, 1)^2 for one decision.
template <class F>
Vector2<F> uniform2(Sampler<F> sampler, uint32_t decision) {
    const UintOf<F> seed = hash(sampler.stream, decision);
    const UintOf<F> index = reverse_bits(scramble_reversed(sampler.reversed_index, seed));
    return {to_fraction(reverse_bits(scramble_reversed(index, hash(seed)))),
            to_fraction(reverse_bits(scramble_reversed(second_sobol_reversed(index), hash(~seed))))};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
