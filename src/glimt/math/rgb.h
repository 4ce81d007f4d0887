#pragma once

#include <glimt/math/scalar.h>

namespace glimt {

/// Linear Rec. 709.
template <class F>
struct Rgb {
    F r{}, g{}, b{};
};

inline namespace GLIMT_ISA {

template <class F>
constexpr Rgb<F> grey(F value) {
    return {value, value, value};
}
template <class To, class F>
constexpr Rgb<To> cast(Rgb<F> c) {
    return {To(c.r), To(c.g), To(c.b)};
}
template <std::floating_point F>
constexpr bool operator==(Rgb<F> a, Rgb<F> b) {
    return a.r == b.r && a.g == b.g && a.b == b.b;
}
template <class F>
constexpr Rgb<F> operator+(Rgb<F> a, Rgb<F> b) {
    return {a.r + b.r, a.g + b.g, a.b + b.b};
}
template <class F>
constexpr Rgb<F> operator-(Rgb<F> a, Rgb<F> b) {
    return {a.r - b.r, a.g - b.g, a.b - b.b};
}
template <class F>
constexpr Rgb<F> operator*(Rgb<F> a, Rgb<F> b) {
    return {a.r * b.r, a.g * b.g, a.b * b.b};
}
template <class F>
constexpr Rgb<F> operator/(Rgb<F> a, Rgb<F> b) {
    return {a.r / b.r, a.g / b.g, a.b / b.b};
}
template <class F>
constexpr Rgb<F> operator*(Rgb<F> c, Same<F> s) {
    return {c.r * s, c.g * s, c.b * s};
}
template <class F>
constexpr Rgb<F> select(Mask<F> mask, Rgb<F> yes, Rgb<F> no) {
    return {select(mask, yes.r, no.r), select(mask, yes.g, no.g), select(mask, yes.b, no.b)};
}
/// Negative channels, and NaN, become 0.
template <class F>
constexpr Rgb<F> at_least_black(Rgb<F> c) {
    return {max(c.r, F(0)), max(c.g, F(0)), max(c.b, F(0))};
}

template <class F>
constexpr F max_component(Rgb<F> c) {
    return max(c.r, max(c.g, c.b));
}
template <class F>
constexpr F mean(Rgb<F> c) {
    return (c.r + c.g + c.b) * F(Scalar<F>(1) / 3);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
