#pragma once

#include <glimt/math/scalar.h>

namespace glimt::inline GLIMT_ISA {

/// The weight of a sample that one technique found with density `own`, where another has density `other` (Veach and
/// Guibas 1995, the power heuristic).
template <Real F>
F mis_weight(F own, Same<F> other) {
    return select(other > 0.0f, 1.0f / (1.0f + square(other / own)), F(1));
}

}  // namespace glimt::inline GLIMT_ISA
