#pragma once

// The clear solids that a path is inside: a stack of up to three 10-bit ids in one word, the innermost lowest.
// Id 0 is air. Where solids overlap, the one entered last counts.

#include <glimt/simd/lanes.h>

namespace glimt {

inline constexpr int interior_bits = 10;
inline constexpr uint32_t interior_limit = (1U << interior_bits) - 1;

inline namespace GLIMT_ISA {

template <class U>
U innermost(U stack) {
    return stack & interior_limit;
}

/// A full stack forgets its outermost solid.
template <class U>
U entering(U stack, U id) {
    return ((stack << interior_bits) | id) & ((1U << (3 * interior_bits)) - 1);
}

/// Takes out the innermost entry of `id`, if there is one.
template <class U>
U leaving(U stack, U id) {
    U result = stack;
    for (int shift = 2 * interior_bits; shift >= 0; shift -= interior_bits) {
        const uint32_t inner = (1U << shift) - 1;
        result = select(innermost(stack >> shift) == id, (stack & inner) | ((stack >> interior_bits) & ~inner), result);
    }
    return result;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
