#pragma once

// What lies on either side of a solid's surface. Other surfaces may be in the same place: the drink in a glass, or the
// table under it. Rounding decides which of them a ray hits, so a short ray along the normal finds them all.

#include <glimt/integrator/kernel.h>

namespace glimt {

template <class F>
struct Boundary {
    /// The medium stack on the far side.
    UintOf<F> beyond;
    /// The index on the near side, and that on the far side over it.
    F ior, eta;
    /// How far along the normal a ray must start, to be clear of all those surfaces.
    F error_bound;
};

/// What goes with the short ray through a hit.
template <class F>
struct BoundaryProbe {
    /// The path's place in its queue.
    UintOf<F> index;
    /// 1 if it has hit the back.
    UintOf<F> from_behind;
    /// Those of the instances that it goes past.
    UintOf<F> ignored_flags;
    F error_bound;
};

/// Takes boundaries whose `beyond` is still the path's own stack across all the solids there. The hit becomes the
/// surface that is to be shaded: an opaque one if there is any, and else that of the solid that prevails. `paths` are
/// the rays that made the hits.
void resolve_boundaries(const World& world, MediumStacks& stacks, std::span<const Query<float>> rays,
                        const BoundaryProbe<float>* probes, const Query<float>* paths, Hit<float>* hits,
                        Boundary<float>* boundaries);

}  // namespace glimt
