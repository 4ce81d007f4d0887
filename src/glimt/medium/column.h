#pragma once

namespace glimt {

/// A column density: what a ray passes up to some distance. Times the extinction, it is the optical depth.
template <class F>
struct Column {
    /// The integral of the density.
    F mass;
    /// Where it ends.
    F t;
};

}  // namespace glimt
