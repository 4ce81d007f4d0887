#pragma once

#include <glimt/math/elementary.h>
#include <glimt/math/vector.h>

namespace glimt::inline GLIMT_ISA {

template <Real F>
constexpr F to_degrees(F radians) {
    return radians / F(pi<F>) * F(180);
}
template <Real F>
constexpr F to_radians(F degrees) {
    return degrees / F(180) * F(pi<F>);
}

/// The angle between two vectors, in [0, pi]; 0 if either is zero. Unlike acos, it stays precise near 0 and pi.
template <template <class> class A, template <class> class B, class F>
    requires Direction<A> && Direction<B>
F angle_between(A<F> a, B<F> b) {
    return arctan2(length(cross(a, b)), dot(a, b));
}

}  // namespace glimt::inline GLIMT_ISA
