#pragma once

#include <glimt/simd/lanes.h>

namespace glimt {

/// A column density: what a ray passes up to some distance. Times the extinction, it is the optical depth.
template <class F>
struct Column {
    /// The integral of the density.
    F mass;
    /// Where it ends.
    F t;
};

inline namespace GLIMT_ISA {

/// The share of a column's own emission that leaves it, given its optical depth and its transmittance.
template <Real F>
F seen_share(F depth, F transmittance) {
    return select(depth < 0.03f, 1.0f - depth * (0.5f - depth / 6.0f), (1.0f - transmittance) / depth);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
