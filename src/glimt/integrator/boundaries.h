#pragma once

// Which medium a ray is in when it leaves a surface.

#include <glimt/bsdf/interiors.h>
#include <glimt/integrator/shading_point.h>

namespace glimt::inline GLIMT_ISA {

/// For a path whose `interiors` are already those of the side that it leaves on. A boundary names the medium, a solid
/// leaves it to the interiors, and any other surface keeps it.
[[gnu::noinline]] inline Uint medium_beside(const Materials& materials, const ShadingPoint& point,
                                            const Path<Float>& path, Bool is_front) {
    const MaterialRecord<Float> own = gather(materials.records, point.surface.material);  // Not a part of a mix.
    const Uint filling = gather(materials.interior_media, prevailing(path.interiors, materials.interior_priorities));
    return select((own.flags & material_flag::has_boundary) != 0U,
                  select(is_front, own.boundary >> 16, own.boundary & 0xffffU),
                  select(point.material.interior != 0U, filling, medium_of(path)));
}

/// The solids that a path is in once it has crossed the surface.
inline Uint interiors_beyond(const ShadingPoint& point, Bool from_behind) {
    const Uint solid = point.material.interior, before = point.path.interiors;
    return select(solid == 0U, before, select(from_behind, leaving(before, solid), entering(before, solid)));
}

/// The point's path, moved to its front or back from the side that it came from.
[[gnu::noinline]] inline Path<Float> path_beside(const Materials& materials, const ShadingPoint& point,
                                                 Bool from_behind, Bool is_front) {
    Path<Float> path = point.path;
    path.interiors = select(from_behind != is_front, path.interiors, interiors_beyond(point, from_behind));
    path.passage = (path.passage - medium_of(path)) + medium_beside(materials, point, path, is_front);
    return path;
}

}  // namespace glimt::inline GLIMT_ISA
