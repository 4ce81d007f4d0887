#pragma once

// Light keeps its direction through parallel faces of glass, however often it is reflected between them. Shadow rays
// follow it there. These are the rules that they share with paths, so that MIS weighs the same ways to a light.

#include <glimt/integrator/sides.h>

namespace glimt::inline GLIMT_ISA {

/// Files round their normals, so directions count as one within this many radians.
inline Bool is_negligible(Vector<Float> difference) { return length_squared(difference) < square(0.01f); }

/// Whether a face is parallel to the surface under it, given their normals' cross product or one like it. The test is
/// strict, or the crests of waves would pass for still water.
inline Bool is_level(Vector<Float> difference) { return length_squared(difference) < square(0.002f); }

/// Whether no map tilts the normal, and the shape or the whole triangle has only that one.
inline Bool is_flat(const Primitives& primitives, const ShadingPoint& point) {
    const Instance<Float> placed = gather(primitives.instances, point.surface.instance);
    const Bool seems_flat =
        (placed.flags & instance_flag::curved) == 0U && is_negligible(point.frame.z - point.near_side);
    const Bool on_mesh = seems_flat && point.surface.triangle != none;
    if (!any(on_mesh)) return seems_flat;
    const auto [a, b, c] =
        corners_of<Float>(primitives, select(on_mesh, placed.first_face + point.surface.triangle, 0U),
                          select(on_mesh, placed.placement, none));
    return seems_flat && (!on_mesh || (is_negligible(as<Vector>(b.normal - a.normal)) &&
                                       is_negligible(as<Vector>(c.normal - a.normal))));
}

/// Which of a clear surface's smooth lobes shadow rays follow.
struct Followed {
    Bool reflection, transmission;
};

/// A ray whose heading is one in air may be turned by a flat face that keeps Snell's invariant, as the first face does
/// and all that are parallel to it. It is reflected only once it has gone through one.
inline Followed followed_at(const Bounce& bounce, const ShadingPoint& point, const Boundary<Float>& boundary) {
    const Path<Float>& path = point.path;
    const Vector<Float> along = to_world(point.frame, -point.wo) * boundary.ior;
    const Vector<Float> tilt = cross(point.near_side, along - path.heading);
    const Bool emerges = (path.flags & (path_flag::immersed | path_flag::emerged)) == path_flag::immersed;
    const Bool may_turn = path.depth < bounce.world.max_depth &&
                          (has(path, path_flag::bent | path_flag::immersed) || boundary.ior == 1.0f) &&
                          is_negligible(tilt) && (!emerges || is_level(tilt)) &&
                          is_flat(bounce.world.primitives, point);
    return {may_turn && has(path, path_flag::behind_glass), may_turn || boundary.eta == 1.0f};
}

/// The path's flags, once it has been followed into `direction`. A ray that is not turned keeps its state.
inline Uint flags_behind(const Path<Float>& path, const Boundary<Float>& boundary, Bool is_far,
                         Vector<Float> direction) {
    const Float ior = select(is_far, boundary.ior * boundary.eta, boundary.ior);
    const Bool is_restored = abs(ior - 1.0f) < 1e-6f && is_negligible(direction - path.heading);
    const Uint turned = select(is_restored, path.flags & ~path_flag::bent, path.flags | path_flag::bent);
    const Uint emerged = select(has(path, path_flag::immersed), Uint(path_flag::emerged), 0U);
    return select(is_far && boundary.eta == 1.0f, path.flags, turned | emerged) | path_flag::behind_glass;
}

inline Float detour_at(const ShadingPoint& point) {
    return point.path.detour + select(has(point.path, path_flag::bent), point.distance, 0.0f);
}

/// The estimate of a near light errs by the square of the detour over the distance. Where that is large, MIS takes the
/// light's density times this, and so leaves large lights to paths, which are exact.
inline Float light_pdf_scale(Float detour, Float distance) {
    return 1.0f / (1.0f + square(square(detour / (0.12f * distance))));
}

/// What a unit of length in a slab adds to the apparent distance of a light, across and in the plane of incidence.
inline Vector2<Float> apparent_rate(Float ior, Vector<Float> normal, Vector<Float> in_air, Vector<Float> in_slab) {
    return {1.0f / ior, square(dot(in_air, normal) / dot(in_slab, normal)) / ior};
}

}  // namespace glimt::inline GLIMT_ISA
