#pragma once

namespace glimt {

/// The matter along the start of a ray.
template <class F>
struct Column {
    /// The integral of the density.
    F mass;
    /// Where it ends.
    F t;
};

}  // namespace glimt
