#pragma once

// Scalar versions of the SIMD operations, so that one template serves `float`, `double` and lanes.

#include <cmath>
#include <concepts>
#include <limits>
#include <numbers>
#include <type_traits>
#include <utility>

// Functions live in a namespace named after the instruction set that they are compiled for, so that the linker
// never swaps one set's copy for another's. Types are plain data, shared by all sets.
#ifndef GLIMT_ISA
#define GLIMT_ISA portable
#endif

namespace glimt {

/// What one lane of `F` holds. Lane types specialise it.
template <class F>
struct ScalarOf {
    using Type = F;
};
template <class F>
using Scalar = typename ScalarOf<F>::Type;

/// `float`, `double` or lanes of `float`.
template <class F>
concept Real = std::floating_point<Scalar<F>>;

/// What comparing two `F` gives: `bool`, or one for each lane.
template <class F>
using Mask = decltype(std::declval<F>() < std::declval<F>());

/// A parameter of type `F` that takes no part in deducing it, so that a literal converts.
template <class F>
using Same = std::type_identity_t<F>;

template <Real F>
inline constexpr Scalar<F> pi = std::numbers::pi_v<Scalar<F>>;
template <Real F>
inline constexpr Scalar<F> infinity = std::numeric_limits<Scalar<F>>::infinity();
/// The unit roundoff: the largest relative error of one rounding.
template <Real F>
inline constexpr Scalar<F> roundoff = std::numeric_limits<Scalar<F>>::epsilon() / 2;

inline namespace GLIMT_ISA {

constexpr bool any(bool mask) { return mask; }
constexpr bool all(bool mask) { return mask; }

template <class T>
    requires std::is_arithmetic_v<T>
constexpr T select(bool mask, T yes, Same<T> no) {
    return mask ? yes : no;
}

/// Gives `b` if either is NaN, as x86 does; so `min(x, limit)` and `max(x, limit)` replace a NaN by the limit.
template <class T>
    requires std::is_arithmetic_v<T>
constexpr T min(T a, Same<T> b) {
    return a < b ? a : b;
}
template <class T>
    requires std::is_arithmetic_v<T>
constexpr T max(T a, Same<T> b) {
    return a > b ? a : b;
}

template <std::floating_point T>
constexpr T abs(T x) {
    if (std::is_constant_evaluated()) return x < 0 ? -x : x;
    return std::abs(x);
}
template <std::floating_point T>
T sqrt(T x) {
    return std::sqrt(x);
}
template <std::floating_point T>
T floor(T x) {
    return std::floor(x);
}
template <std::floating_point T>
T copysign(T magnitude, Same<T> sign) {
    return std::copysign(magnitude, sign);
}

template <Real F>
constexpr F square(F x) {
    return x * x;
}
/// A NaN becomes `low`.
template <Real F>
constexpr F clamp(F x, Same<F> low, Same<F> high) {
    return min(max(x, low), high);
}
/// The square root, and 0 where rounding has made `x` negative.
template <Real F>
F safe_sqrt(F x) {
    return sqrt(max(x, F(0)));
}
/// Linear interpolation from `a` at t = 0 to `b` at t = 1, for numbers, vectors, points and colours.
template <class T, Real F>
constexpr T mix(T a, T b, F t) {
    return a + (b - a) * t;
}
/// Hermite interpolation from 0 at `from` to 1 at `to`, which may be the lesser. Equal edges make a step, which is 1
/// above them. A NaN gives 0.
template <Real F>
constexpr F smoothstep(Same<F> from, Same<F> to, F x) {
    const F t = clamp((x - from) / (to - from), F(0), F(1));
    return t * t * (F(3) - F(2) * t);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
