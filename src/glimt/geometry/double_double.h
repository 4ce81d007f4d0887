#pragma once

// Dekker 1971, "A Floating-Point Technique for Extending the Available Precision".

#include <glimt/math/scalar.h>

#include <cmath>

namespace glimt::inline GLIMT_ISA::detail {

/// The unevaluated sum of two numbers.
struct DoubleDouble {
    double high, low;

    bool operator==(const DoubleDouble&) const = default;
};

/// It is exact unless it overflows.
inline DoubleDouble two_sum(double a, double b) {
    const double sum = a + b, of_b = sum - a;
    return {sum, (a - (sum - of_b)) + (b - of_b)};
}

/// It is exact unless it overflows or underflows.
inline DoubleDouble two_product(double a, double b) {
    const double product = a * b;
#if defined(FP_FAST_FMA)
    return {product, std::fma(a, b, -product)};
#else
    const auto split = [](double x) {
        const double scaled = x * (0x1p27 + 1), high = scaled - (scaled - x);
        return DoubleDouble{high, x - high};
    };
    const DoubleDouble p = split(a), q = split(b);
    return {product, ((p.high * q.high - product) + p.high * q.low + p.low * q.high) + p.low * q.low};
#endif
}

// These are not normalised. Their errors are a few squared roundoffs of the operands' sizes, not of the result's.

inline DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
    const auto [high, low] = two_sum(a.high, b.high);
    return {high, low + (a.low + b.low)};
}

inline DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + DoubleDouble{-b.high, -b.low}; }

inline DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
    const auto [high, low] = two_product(a.high, b.high);
    return {high, low + (a.high * b.low + a.low * b.high)};
}

}  // namespace glimt::inline GLIMT_ISA::detail
