#pragma once

// An albedo table has a record for each of a few roughnesses, its knots, and is interpolated where a texture sets the
// roughness.

#include <glimt/simd/records.h>

#include <array>

namespace glimt {

/// With r the square root of alpha, the knots are evenly spaced in 2r / (1 + r): closer where albedos change fast.
inline constexpr uint32_t last_knot = 20;

/// A place between two knots.
template <class F>
struct KnotInterval {
    UintOf<F> below;
    F rise;
};

inline namespace GLIMT_ISA {

constexpr float alpha_of_knot(uint32_t knot) {
    return square(static_cast<float>(knot) / static_cast<float>(2 * last_knot - knot));
}

template <Real F>
KnotInterval<F> knot_interval(F alpha) {
    const F roughness = min(sqrt(alpha), F(1));
    const F height = (2.0f * last_knot) * roughness / (1.0f + roughness);
    const F below = min(floor(height), F(last_knot - 1.0f));
    return {to_uint(below), height - below};
}

/// `mix` for each field. All must be numbers.
template <template <class> class Record, Real F>
[[gnu::always_inline]] inline Record<F> mix_record(const Record<F>& a, const Record<F>& b, F t) {
    using Numbers = std::array<F, field_count<Record>>;
    auto fields = std::bit_cast<Numbers>(a);
    const auto others = std::bit_cast<Numbers>(b);
#pragma GCC unroll 64
    for (size_t i = 0; i < fields.size(); ++i) fields[i] = mix(fields[i], others[i], t);
    return std::bit_cast<Record<F>>(fields);
}

/// The record for `alpha`, from the table that starts at `slot` and has its knots `stride` apart. A lane whose stride
/// is 0 gets the record at `slot`.
template <template <class> class Record, Real F>
Record<F> interpolate_table(const std::vector<Record<float>>& table, UintOf<F> slot, UintOf<F> stride, F alpha) {
    const KnotInterval<F> knot = knot_interval(alpha);
    const UintOf<F> below = slot + knot.below * stride;
    return mix_record(gather(table, below), gather(table, below + stride), knot.rise);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
