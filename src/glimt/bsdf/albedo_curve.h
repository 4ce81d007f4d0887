#pragma once

#include <glimt/math/scalar.h>

#include <array>

namespace glimt {

/// A directional albedo, from 0 to 1, as a function of the cosine: a Chebyshev series in the cosine's square root,
/// which has most detail near the horizon. It is part of its BSDF's record, so lanes need no table look-ups.
template <class F>
struct AlbedoCurve {
    static constexpr size_t size = 11;

    std::array<F, size> terms{};
    /// The cosine-weighted mean over the hemisphere.
    F mean{};
};

inline namespace GLIMT_ISA {

/// By Clenshaw's recurrence.
template <Real F>
F at(const AlbedoCurve<F>& curve, F cosine) {
    const F twice_x = 4.0f * sqrt(abs(cosine)) - 2.0f;
    F next = 0.0f, after = 0.0f;
#pragma GCC unroll 16
    for (size_t k = AlbedoCurve<F>::size - 1; k > 0; --k)
        after = std::exchange(next, (curve.terms[k] - after) + twice_x * next);
    return clamp((curve.terms[0] - after) + 0.5f * twice_x * next, 0.0f, 1.0f);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
