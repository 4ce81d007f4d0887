#pragma once

#include <glimt/simd/lanes.h>

namespace glimt::inline GLIMT_ISA {

/// An integer hash: a bijection with full avalanche (Wellons's "lowbias32").
template <class U>
U hash(U x) {
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

/// Mixes one more value into a hash.
template <class U>
U hash(U state, Same<U> value) {
    return hash(state + (value + 1U) * 0x9e3779b9U);
}

/// The top 24 bits as a fraction in [0, 1).
template <class U>
auto to_fraction(U word) {
    return to_float(word >> 8) * 0x1p-24f;
}

}  // namespace glimt::inline GLIMT_ISA
