#pragma once

#include <glimt/math/scalar.h>

namespace glimt::inline GLIMT_ISA {

/// The multiple importance sampling (MIS) weight of a sample drawn with pdf `own`, where the other technique has pdf
/// `other`: the power heuristic of Veach and Guibas 1995.
template <Real F>
F mis_weight(F own, Same<F> other) {
    return select(other > 0.0f, 1.0f / (1.0f + square(other / own)), F(1));
}

}  // namespace glimt::inline GLIMT_ISA
