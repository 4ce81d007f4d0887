#pragma once

// A ladder holds a record for each of a few roughnesses, so that a texture can choose among them.

#include <glimt/simd/records.h>

#include <array>

namespace glimt {

/// With r the square root of alpha, the rungs are evenly spaced in 2r / (1 + r): closer where albedos change fast.
inline constexpr uint32_t top_rung = 20;

/// A place between two rungs.
template <class F>
struct Rung {
    UintOf<F> below;
    F rise;
};

inline namespace GLIMT_ISA {

constexpr float alpha_of_rung(uint32_t rung) {
    return square(static_cast<float>(rung) / static_cast<float>(2 * top_rung - rung));
}

template <Real F>
Rung<F> rung_of(F alpha) {
    const F roughness = min(sqrt(alpha), F(1));
    const F height = (2.0f * top_rung) * roughness / (1.0f + roughness);
    const F below = min(floor(height), F(top_rung - 1.0f));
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

/// The record for `alpha`, from the ladder that starts at `slot` and has its rungs `stride` apart. A lane whose stride
/// is 0 gets the record at `slot`.
template <template <class> class Record, Real F>
Record<F> climb(const std::vector<Record<float>>& table, UintOf<F> slot, UintOf<F> stride, F alpha) {
    const Rung<F> rung = rung_of(alpha);
    const UintOf<F> below = slot + rung.below * stride;
    return mix_record(gather(table, below), gather(table, below + stride), rung.rise);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
