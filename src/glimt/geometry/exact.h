#pragma once

// The ray-triangle test in exact arithmetic. As in Shewchuk 1997, "Adaptive Precision Floating-Point Arithmetic and
// Fast Robust Geometric Predicates", an estimate with an error bound decides most cases first.

#include <glimt/geometry/dyadic.h>
#include <glimt/geometry/triangle.h>

#include <array>

namespace glimt {

enum class TrianglePart : uint8_t { Inside, Edge, Corner };

template <class F>
struct ExactTriangleHit : TriangleHit<F> {
    /// On an edge, the weight of the opposite corner is zero.
    TrianglePart part{};
};

inline namespace GLIMT_ISA {
namespace detail {

struct Estimate {
    double value, error;
};

/// The triple product of vectors that may each have been rounded once. After an overflow, the error is not finite.
inline Estimate estimate_volume(Vector<double> a, Vector<double> b, Vector<double> c) {
    const Vector<double> p = abs(b), q = abs(c);
    const Vector<double> sizes{p.y * q.z + p.z * q.y, p.z * q.x + p.x * q.z, p.x * q.y + p.y * q.x};
    const double underflow = 16 * std::numeric_limits<double>::min() * (1 + max_component(abs(a)));
    return {dot(a, cross(b, c)), 10 * roundoff<double> * dot(abs(a), sizes) + underflow};
}

/// The volumes that the ray spans with each edge. They are unnormalised barycentrics.
inline std::array<Estimate, 3> estimate_sides(const Ray<double>& ray, const Triangle<double>& triangle) {
    const auto side = [&](Point<double> from, Point<double> to) {
        return estimate_volume(ray.direction, from - ray.origin, to - from);
    };
    return {side(triangle.b, triangle.c), side(triangle.c, triangle.a), side(triangle.a, triangle.b)};
}

inline bool is_surely_outside(const std::array<Estimate, 3>& sides) {
    return std::ranges::any_of(sides, [](Estimate side) { return side.value > side.error; }) &&
           std::ranges::any_of(sides, [](Estimate side) { return side.value < -side.error; });
}

using ExactVector = std::array<Dyadic, 3>;

inline ExactVector exact_offset(Point<double> to, Point<double> from) {
    return {Dyadic(to.x) - Dyadic(from.x), Dyadic(to.y) - Dyadic(from.y), Dyadic(to.z) - Dyadic(from.z)};
}

inline Dyadic exact_volume(const ExactVector& a, const ExactVector& b, const ExactVector& c) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/// The least `F` that is not below the quotient.
template <std::floating_point F>
F ratio_rounded_up(const Dyadic& top, const Dyadic& bottom) {
    constexpr F largest = std::numeric_limits<F>::max();
    constexpr int most_ulps = 8;
    if (top.sign() == 0) return 0;
    const auto is_enough = [&](F x) { return x > largest || (Dyadic(x) * bottom - top).sign() != -bottom.sign(); };
    F x = static_cast<F>(std::clamp<double>(ratio(top, bottom), -largest, largest));
    for (int i = 0; i < most_ulps && x > -largest && is_enough(x); ++i) x = std::nextafter(x, -infinity<F>);
    for (int i = 0; i < most_ulps && !is_enough(x); ++i) x = std::nextafter(x, infinity<F>);
    return x;
}

}  // namespace detail

/// Edges and corners count as inside. A ray in the plane, a zero direction, a triangle without area and numbers that
/// are not finite miss, as does a t that overflows. t is rounded up, so with it as `t_min` the ray has passed this hit;
/// the weights are right to a few ulps. After a miss, only `found` has a meaning.
template <std::floating_point F>
ExactTriangleHit<F> intersect_exact(const Ray<F>& ray, const Triangle<F>& triangle, Same<F> t_min = 0,
                                    Same<F> t_max = infinity<F>) {
    using namespace detail;
    const Ray<double> line = cast<double>(ray);
    const Triangle<double> face = cast<double>(triangle);
    if (is_surely_outside(estimate_sides(line, face))) return {};
    if (!is_finite(line.origin) || !is_finite(line.direction) || !is_finite(face.a) || !is_finite(face.b) ||
        !is_finite(face.c))
        return {};

    const ExactVector along = exact_offset(as<Point>(line.direction), {}), a = exact_offset(face.a, line.origin),
                      b = exact_offset(face.b, line.origin), c = exact_offset(face.c, line.origin);
    const std::array sides{exact_volume(along, b, c), exact_volume(along, c, a), exact_volume(along, a, b)};
    const Dyadic sum = sides[0] + sides[1] + sides[2];
    const auto count_of = [&](int sign) { return std::ranges::count(sides, sign, &Dyadic::sign); };
    if (sum.sign() == 0 || count_of(-sum.sign()) > 0) return {};
    const F t = ratio_rounded_up<F>(exact_volume(a, b, c), sum);
    if (!(t > t_min && t <= t_max && t < infinity<F>)) return {};
    const auto weight = [&](size_t i) { return static_cast<F>(abs(ratio(sides[i], sum))); };
    return {{.found = true, .t = t, .weights = {weight(0), weight(1), weight(2)}, .front = sum.sign() < 0},
            static_cast<TrianglePart>(count_of(0))};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
