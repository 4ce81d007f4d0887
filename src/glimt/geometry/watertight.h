#pragma once

#include <glimt/geometry/exact.h>

namespace glimt::inline GLIMT_ISA {

/// Hits and misses just as `intersect_exact` does, so no ray slips between triangles that share an edge or a vertex.
/// It is faster, since a clear hit's t and weights are only estimated: t to an ulp of `float`, or 1e-11 of itself in
/// `double`.
template <std::floating_point F>
TriangleHit<F> intersect_watertight(const Ray<F>& ray, const Triangle<F>& triangle, Same<F> t_min = 0,
                                    Same<F> t_max = infinity<F>) {
    using namespace detail;
    const Ray<double> line = cast<double>(ray);
    const auto [a, b, c] = cast<double>(triangle);
    const std::array<Estimate, 3> sides = estimate_sides(line, {a, b, c});
    if (is_surely_outside(sides)) return {};

    constexpr double tolerance = std::is_same_v<F, float> ? 0x1p-26 : 0x1p-38;
    const auto is_sure = [](Estimate side) { return abs(side.value) > side.error; };
    const auto is_precise = [](Estimate volume) { return tolerance * abs(volume.value) > volume.error; };
    const Estimate height = estimate_volume(a - line.origin, b - a, c - a);
    const Estimate rate = estimate_volume(line.direction, b - a, c - a);
    const double t = height.value / rate.value, margin = 16 * tolerance * abs(t);
    const bool is_clear = std::ranges::all_of(sides, is_sure) && is_precise(height) && is_precise(rate) &&
                          abs(t - t_min) > margin && abs(t - t_max) > margin &&
                          abs(t) > std::numeric_limits<F>::min() && abs(t) < std::numeric_limits<F>::max() / 2;
    if (!is_clear) return TriangleHit<F>(intersect_exact(ray, triangle, t_min, t_max));
    const double sum = sides[0].value + sides[1].value + sides[2].value;
    const auto weight = [&](size_t i) { return static_cast<F>(sides[i].value / sum); };
    return {.found = t > t_min && t <= t_max,
            .t = static_cast<F>(t),
            .weights = {weight(0), weight(1), weight(2)},
            .front = rate.value < 0};
}

}  // namespace glimt::inline GLIMT_ISA
