// It is compiled once per instruction set, and the compiler vectorises the inner loop.

#include <glimt/accel/hit_estimates.h>

namespace glimt::inline GLIMT_ISA {

// NOLINTNEXTLINE(misc-use-internal-linkage): hit_estimates.cpp declares it.
[[gnu::flatten]] void estimate_hits_in_lanes(HitEstimates& estimates, size_t count) {
    constexpr size_t lanes = HitEstimates::lanes;
    for (size_t first = 0; first < count; first += lanes) {
        for (size_t lane = 0; lane < lanes; ++lane) {
            const size_t i = first + lane;
            const auto point = [&](size_t row) {
                return Point<double>{estimates.inputs[row][i], estimates.inputs[row + 1][i],
                                     estimates.inputs[row + 2][i]};
            };
            const Triangle<double> triangle{point(6), point(9), point(12)};
            const detail::ClearHit hit = detail::estimate_hit({point(0), as<Vector>(point(3))}, triangle);
            const Vector<double> normal = unit_area_normal(triangle);
            const auto put = [&](auto... values) {
                size_t row = 0;
                ((estimates.outputs[row++][i] = values), ...);
            };
            put(hit.t, hit.weights.w0, hit.weights.w1, hit.weights.w2, hit.rate, normal.x, normal.y, normal.z);
        }
    }
}

}  // namespace glimt::inline GLIMT_ISA
