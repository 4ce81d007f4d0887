#pragma once

// The exponential and the logarithm in `float` and its lanes, to a few units in the last place.

#include <glimt/math/elementary.h>
#include <glimt/math/rgb.h>
#include <glimt/simd/lanes.h>

#include <bit>

namespace glimt::inline GLIMT_ISA {

/// e to the power `x`: 0 below -87, and no more than its value at 88.
template <Real F>
F exp32(F x) {
    static constexpr auto terms = series::coefficients<F, 8, 0>([](int k) { return 1 / series::factorial(k); });
    constexpr float ln2_high = 355.0f / 512, ln2_low = static_cast<float>(std::numbers::ln2 - ln2_high);
    const F bounded = clamp(x, -87.0f, 88.0f);
    const F twos = floor(bounded * std::numbers::log2e_v<float> + 0.5f);
    const F rest = (bounded - twos * ln2_high) - twos * ln2_low;
    return select(x < -87.0f, F(0), series::horner(rest, terms) * std::bit_cast<F>(to_uint(twos + 127.0f) << 23));
}

template <Real F>
Rgb<F> exp32(Rgb<F> c) {
    return {exp32(c.r), exp32(c.g), exp32(c.b)};
}

/// The natural logarithm of a positive, finite and normal `x`.
template <Real F>
F log32(F x) {
    static constexpr auto terms = series::coefficients<F, 5, 0>([](int k) { return 2.0 / (2 * k + 1); });
    constexpr uint32_t one = 0x3f800000, root_of_half = 0x3f3504f3;
    const UintOf<F> shifted = std::bit_cast<UintOf<F>>(x) + (one - root_of_half);
    const F near_one = std::bit_cast<F>((shifted & 0x007fffffU) + root_of_half);
    const F z = (near_one - 1.0f) / (near_one + 1.0f);
    return z * series::horner(z * z, terms) + (to_float(shifted >> 23) - 127.0f) * std::numbers::ln2_v<float>;
}

}  // namespace glimt::inline GLIMT_ISA
