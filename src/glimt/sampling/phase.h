#pragma once

#include <glimt/sampling/warp.h>

namespace glimt::inline GLIMT_ISA {

/// The Henyey-Greenstein (1941) phase function, for light that travels along `before` and scatters into `after`.
template <Real F>
F phase(F anisotropy, Vector<F> before, Vector<F> after) {
    const F spread = length_squared(after - before * anisotropy);
    return (1.0f - anisotropy) * (1.0f + anisotropy) / (4 * pi<F> * spread * sqrt(spread));
}

/// Samples the phase function about +z. The usual inverse CDF is rearranged so that it does not divide by g.
template <Real F>
Vector<F> sample_phase(F anisotropy, Vector2<F> u) {
    const F stretch = (1.0f - anisotropy) + 2.0f * anisotropy * u.x;
    const F drop = min(square((1.0f - anisotropy) / stretch) * (1.0f - u.x) * (1.0f + anisotropy + stretch), F(2));
    const Vector2<F> disk = on_circle(safe_sqrt(drop * (2.0f - drop)), u.y);
    return {disk.x, disk.y, 1.0f - drop};
}

}  // namespace glimt::inline GLIMT_ISA
