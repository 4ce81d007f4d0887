#pragma once

#include <glimt/accel/surface.h>
#include <glimt/integrator/kernel.h>

namespace glimt::inline GLIMT_ISA {

/// The shading normal, tilted by the material's height map (Blinn 1978).
inline Vector<Float> mapped_normal(const World& world, const Surface<Float>& surface,
                                   const MaterialRecord<Float>& material) {
    const PaintRecord<Float>& height = material.height;
    const Vector<Float> n = surface.shading_normal;
    const Bool has_bumps = height.texture != none;
    if (!any(has_bumps)) return n;
    const Vector2<Float> rise = gradient(height, world.textures, texture_point(surface));
    const Vector<Float> tilted = cross(surface.along_u + n * (rise.x - dot(surface.along_u, n)),
                                       surface.along_v + n * (rise.y - dot(surface.along_v, n)));
    const Float per_size = copysign(1.0f / max_component(abs(tilted)), dot(tilted, n));
    return select(has_bumps, normalize(tilted * per_size, n), n);
}

/// An anisotropic material's x follows u. For the others any tangent will do.
inline Basis<Float> shading_frame(const World& /*world*/, const Surface<Float>& surface, Vector<Float> normal,
                                  Bool is_anisotropic) {
    const Vector<Float> along_u = surface.along_u;
    const Basis<Float> frame = basis_around(normal);
    if (!any(is_anisotropic)) return frame;
    const Vector<Float> x = normalize(along_u - normal * dot(along_u, normal), frame.x);
    return {select(is_anisotropic, x, frame.x), select(is_anisotropic, cross(normal, x), frame.y), normal};
}

}  // namespace glimt::inline GLIMT_ISA
