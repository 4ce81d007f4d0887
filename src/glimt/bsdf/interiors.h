#pragma once

// The clear solids that a path is inside: a stack of up to three 10-bit ids in one word, the innermost lowest.
// Id 0 is air.

#include <glimt/simd/records.h>

namespace glimt {

inline constexpr int interior_bits = 10;
inline constexpr uint32_t interior_limit = (1U << interior_bits) - 1;

inline namespace GLIMT_ISA {

template <class U>
U innermost(U stack) {
    return stack & interior_limit;
}

/// The solid that fills the place: of those with the highest priority, the one entered last (Schmidt and Budge 2002,
/// "Simple Nested Dielectrics in Ray Traced Images").
template <class U>
U prevailing(U stack, const std::vector<float>& priorities) {
    U best = innermost(stack);
    for (int shift = interior_bits; any(stack >> shift != 0U); shift += interior_bits) {
        const U outer = innermost(stack >> shift);
        best = select(gather(priorities, outer) > gather(priorities, best), outer, best);
    }
    return best;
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
