#pragma once

#include <glimt/geometry/double_double.h>
#include <glimt/geometry/exact.h>

#include <bit>

namespace glimt::inline GLIMT_ISA {
namespace detail {

// These have no branches, so that a loop over them can be vectorised. NaN stands for a t that they cannot tell.

inline double t_if(bool is_known, double t) { return is_known ? t : std::numeric_limits<double>::quiet_NaN(); }

/// The t at which a ray meets a triangle's plane, if that is normal to an axis and t needs no rounding. No estimate
/// could tell which way to round it.
inline double axis_aligned_distance(const Ray<double>& ray, const Triangle<double>& triangle) {
    const auto& [a, b, c] = triangle;
    const Vector<double> sizes = abs(b - a) + abs(c - a);
    const auto along_axis = [&](auto v) {
        const double y_or_z = sizes.y == 0 ? v.y : v.z;
        return sizes.x == 0 ? v.x : y_or_z;
    };
    const DoubleDouble gap = two_sum(along_axis(a), -along_axis(ray.origin));
    const double speed = along_axis(ray.direction), t = gap.high / speed + 0.0;
    const DoubleDouble travel = two_product(t, speed);
    const double misfit = along_axis(sizes) + abs(travel.high - gap.high) + abs(travel.low - gap.low);
    const double least_gap = gap.high == 0 ? 0 : 0x1p-900;  // Below it the product may underflow.
    return t_if(misfit == 0, t_if(abs(gap.high) >= least_gap, t));
}

/// The same t rounded up, by one Newton step from `guess` in double-double arithmetic. `rate` is the dot product of the
/// direction and the area normal, and must be off by less than a quarter.
inline double distance_rounded_up(const Ray<double>& ray, const Triangle<double>& triangle, double guess,
                                  Estimate rate) {
    const auto offset = [](Point<double> to, Point<double> from) {
        return std::array{two_sum(to.x, -from.x), two_sum(to.y, -from.y), two_sum(to.z, -from.z)};
    };
    const std::array p = offset(triangle.b, triangle.a), q = offset(triangle.c, triangle.a);
    const std::array gap = offset(triangle.a, ray.origin);
    double error = 0;
    const auto term = [&](size_t i, size_t j, size_t k, double speed) {
        const DoubleDouble plus = p[j] * q[k], minus = p[k] * q[j], travel = two_product(guess, speed);
        const double area = abs(plus.high) + abs(minus.high), length = abs(gap[i].high) + abs(travel.high);
        error += 0x1p-97 * area * length + 0x1p-960 * (1 + area + length);
        return (plus - minus) * (gap[i] - travel);
    };
    const DoubleDouble x = term(0, 1, 2, ray.direction.x), y = term(1, 2, 0, ray.direction.y),
                       z = term(2, 0, 1, ray.direction.z);
    const DoubleDouble height = x + y + z;
    const double per_rate = 1 / rate.value, step = (height.high + height.low) * per_rate;
    const auto [t, rest] = two_sum(guess, step);
    const auto next = std::bit_cast<double>(std::bit_cast<int64_t>(t) + (t < 0 ? int64_t{-1} : int64_t{1}));
    return t_if(abs(rest) > 2 * (error + abs(step) * rate.error) * abs(per_rate), rest > 0 ? next : t);
}

struct ClearHit {
    double t;
    Barycentric<double> weights;
    /// Negative from the front.
    double rate;
};

/// It tells t if the ray's line is clearly inside the triangle.
inline ClearHit estimate_hit(const Ray<double>& ray, const Triangle<double>& triangle) {
    const auto& [a, b, c] = triangle;
    const auto [u, v, w] = estimate_sides(ray, triangle);
    const Estimate rate = estimate_volume(ray.direction, b - a, c - a);
    const double per_sum = 1 / (u.value + v.value + w.value), error = u.error + v.error + w.error + rate.error;
    const Barycentric<double> weights{u.value * per_sum, v.value * per_sum, w.value * per_sum};
    const double whole = axis_aligned_distance(ray, triangle);
    const double rounded =
        distance_rounded_up(ray, triangle, dot(a - ray.origin, cross(b - a, c - a)) / rate.value, rate);
    const double t = t_if(error < 0x1p-29 * abs(rate.value), std::isnan(whole) ? rounded : whole);
    return {t_if(min(weights.w0, min(weights.w1, weights.w2)) > 2 * error * abs(per_sum), t), weights, rate.value};
}

/// Uses the estimate if it tells t.
template <std::floating_point F>
TriangleHit<F> decide_hit(const ClearHit& clear, const Ray<F>& ray, const Triangle<F>& triangle, F t_min, F t_max) {
    if (!(abs(clear.t) < std::numeric_limits<F>::max()))
        return TriangleHit<F>(intersect_exact(ray, triangle, t_min, t_max));
    const auto near = static_cast<F>(clear.t);
    const F t = near < clear.t ? std::nextafter(near, infinity<F>) : near;
    const auto [w0, w1, w2] = clear.weights;
    return {t > t_min && t <= t_max, t, {static_cast<F>(w0), static_cast<F>(w1), static_cast<F>(w2)}, clear.rate < 0};
}

}  // namespace detail

/// Gives the hits, misses, sides and t of `intersect_exact`, so no ray slips between triangles that share an edge or a
/// vertex. It is many times faster, since estimates decide the clear hits too. Their weights are right to 1e-8.
template <std::floating_point F>
TriangleHit<F> intersect_watertight(const Ray<F>& ray, const Triangle<F>& triangle, Same<F> t_min = 0,
                                    Same<F> t_max = infinity<F>) {
    using namespace detail;
    if (is_surely_outside(estimate_sides(cast<double>(ray), cast<double>(triangle)))) return {};
    return decide_hit(estimate_hit(cast<double>(ray), cast<double>(triangle)), ray, triangle, t_min, t_max);
}

}  // namespace glimt::inline GLIMT_ISA
