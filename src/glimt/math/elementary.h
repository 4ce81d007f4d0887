#pragma once

// Elementary functions from +, -, *, / and sqrt alone. The C library's differ between machines in their last bits;
// these give the same bits everywhere, in every lane. Each reduces its argument and sums a Taylor series.

#include <glimt/math/scalar.h>

#include <array>
#include <cstddef>

namespace glimt {

template <class F>
struct SinCos {
    F sin, cos;
};

inline namespace GLIMT_ISA {
namespace series {

/// The first `Single` or `Double` coefficients `term(k)`, by the precision of `F`.
template <Real F, size_t Single, size_t Double>
consteval auto coefficients(auto term) {
    std::array<Scalar<F>, sizeof(Scalar<F>) == sizeof(float) ? Single : Double> values{};
    for (size_t k = 0; k < values.size(); ++k) values[k] = static_cast<Scalar<F>>(term(static_cast<int>(k)));
    return values;
}

constexpr double factorial(int n) { return n > 1 ? n * factorial(n - 1) : 1.0; }
constexpr double alternate(int k) { return k % 2 == 0 ? 1.0 : -1.0; }

template <Real F, size_t N>
constexpr F horner(F x, const std::array<Scalar<F>, N>& terms) {
    F sum = terms[N - 1];
    for (size_t k = N - 1; k-- > 0;) sum = sum * x + terms[k];
    return sum;
}

}  // namespace series

/// Sine and cosine of an angle in whole turns. Quarter turns give exactly 0 and ±1.
template <Real F>
SinCos<F> sin_cos_turns(F turns) {
    using namespace series;
    static constexpr auto sine = coefficients<F, 5, 9>([](int k) { return alternate(k) / factorial(2 * k + 1); });
    static constexpr auto cosine = coefficients<F, 5, 9>([](int k) { return alternate(k) / factorial(2 * k); });
    const F quarters = floor(turns * F(4) + F(0.5));
    const F x = (turns - quarters * F(0.25)) * F(2 * pi<F>);
    const F s = x * horner(x * x, sine);
    const F c = horner(x * x, cosine);
    const F quadrant = quarters - F(4) * floor(quarters * F(0.25));
    const Mask<F> odd = quadrant == F(1) || quadrant == F(3);
    const F first = select(odd, c, s);
    const F second = select(odd, s, c);
    return {select(quadrant >= F(2), F(0) - first, first),
            select(quadrant == F(1) || quadrant == F(2), F(0) - second, second)};
}

template <Real F>
SinCos<F> sin_cos(F angle) {
    return sin_cos_turns(angle / F(2 * pi<F>));
}

template <Real F>
SinCos<F> sin_cos_degrees(F angle) {
    return sin_cos_turns(angle / F(360));
}

/// The angle of (x, y) from the x axis, in -pi to pi; 0 for (0, 0).
template <Real F>
F arctan2(F y, Same<F> x) {
    using namespace series;
    static constexpr auto terms = coefficients<F, 8, 21>([](int k) { return alternate(k) / (2 * k + 1); });
    const F small = min(abs(x), abs(y));
    const F large = max(abs(x), abs(y));
    const Mask<F> folded = small > large * F(std::numbers::sqrt2_v<Scalar<F>> - 1);  // Above tan(pi / 8).
    const F ratio = select(folded, small - large, small) / select(folded, small + large, large);
    F angle = select(large > F(0), ratio * horner(ratio * ratio, terms), F(0));
    angle = select(folded, angle + F(pi<F> / 4), angle);
    angle = select(abs(y) > abs(x), F(pi<F> / 2) - angle, angle);
    angle = select(x < F(0), F(pi<F>) - angle, angle);
    return copysign(angle, y);
}

/// e to the power `x`.
inline double exponential(double x) {
    static constexpr auto terms = series::coefficients<double, 0, 15>([](int k) { return 1 / series::factorial(k); });
    const double bounded = clamp(x, -800.0, 800.0);
    const double twos = floor(bounded * std::numbers::log2e + 0.5);
    return std::ldexp(series::horner(bounded - twos * std::numbers::ln2, terms), static_cast<int>(twos));
}

/// The natural logarithm of a positive, finite `x`.
inline double logarithm(double x) {
    static constexpr auto terms = series::coefficients<double, 0, 12>([](int k) { return 2.0 / (2 * k + 1); });
    int twos = 0;
    (void)std::frexp(x / std::numbers::sqrt2, &twos);
    const double near_one = std::ldexp(x, -twos);
    const double z = (near_one - 1) / (near_one + 1);
    return z * series::horner(z * z, terms) + twos * std::numbers::ln2;
}

/// `base` to the power `exponent`; 0 unless `base` is positive.
inline double power(double base, double exponent) { return base > 0 ? exponential(exponent * logarithm(base)) : 0.0; }

}  // namespace GLIMT_ISA
}  // namespace glimt
