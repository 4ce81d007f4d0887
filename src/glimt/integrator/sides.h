#pragma once

// Where a ray starts when it leaves a surface, and what it is then in.

#include <glimt/integrator/shading_point.h>

namespace glimt::inline GLIMT_ISA {

/// The part of a mix that bounds no solid leaves a path where it is.
inline Boundary<Float> boundary_at(const Bounce& bounce, const ShadingPoint& point) {
    if (bounce.boundaries == nullptr) return {point.path.medium_stack, 1.0f, 1.0f, 0.0f};
    const Boundary<Float> boundary = gather(bounce.boundaries, point.index);
    const Bool is_solid = has(point.material, material_flag::has_interior);
    return {select(is_solid, boundary.beyond, point.path.medium_stack), boundary.ior,
            select(is_solid, boundary.eta, 1.0f), boundary.error_bound};
}

/// The medium stack on the side that the path came from, or on the far one. A material with a `boundary` names the
/// medium outright.
[[gnu::noinline]] inline Uint stack_beside(const Bounce& bounce, const ShadingPoint& point, Bool is_far) {
    const MaterialRecord<Float> own =
        gather(bounce.world.materials.records, point.surface.material);  // Not a mix's part.
    const Bool is_inside = is_far != point.from_behind;
    return select(has(own, material_flag::has_boundary), select(is_inside, own.inside, own.outside),
                  select(is_far, boundary_at(bounce, point).beyond, point.path.medium_stack));
}

/// How far the curved surface that a triangle's normals stand for lies above the point, on the viewer's side
/// (Hanika 2021, "Hacking the Shadow Terminator"). It is zero where that is concave, and where the
/// normals lean so far that they can only be those of a box, averaged over its edges.
[[gnu::noinline, gnu::flatten]] inline Float terminator_height(const Primitives& primitives, const ShadingPoint& point,
                                                               Bool wanted) {
    const Surface<Float>& surface = point.surface;
    const Instance<Float> placed = gather(primitives.instances, surface.instance);
    const auto [a, b, c] = corners_of<Float>(primitives, select(wanted, placed.first_face + surface.triangle, 0U),
                                             select(wanted, placed.placement, none));
    const Vector<Float> ab = b.position - a.position, ac = c.position - a.position;
    const Vector<Float> front = cross(ab, ac) * placed.facing, from_a = ab * surface.weights.x + ac * surface.weights.y;
    const Float side =
        copysign(Float(1), dot(front, a.normal + b.normal + c.normal)) * select(point.from_behind, Float(-1), 1.0f);
    const auto depth = [&](Vector<Float> offset, Normal<Float> normal) {
        return max(-side * dot(offset, normal), 0.0f);
    };
    const Float height = depth(from_a, a.normal) * (1.0f - surface.weights.x - surface.weights.y) +
                         depth(from_a - ab, b.normal) * surface.weights.x +
                         depth(from_a - ac, c.normal) * surface.weights.y;
    const Vector<Float> normal = normalize(front * (1.0f / max_component(abs(front))));
    const Float least_alignment =
        min(abs(dot(normal, a.normal)), min(abs(dot(normal, b.normal)), abs(dot(normal, c.normal))));
    return height * clamp((least_alignment - 0.71f) / 0.07f, 0.0f, 1.0f);  // From 45 degrees to 39.
}

/// A hair's BSDF includes the way through it, so a ray starts beside the fibre, on the side that it goes to.
[[gnu::noinline]] inline Point<Float> origin_beside_fibre(const Surface<Float>& surface, Vector<Float> direction) {
    const Vector<Float> axis = normalize(surface.dpdu);
    const Vector<Float> aside = normalize(direction - axis * dot(direction, axis), surface.normal);
    const Float radius = length(surface.dpdv) * (0.5f / pi<Float>);
    return surface.position + aside * (radius * (1.05f - dot(surface.normal, aside)) + surface.error_bound);
}

/// A ray that grazes a smooth mesh starts on the curved surface, so that the facets cast no shadows on it. Other rays
/// keep their place, and so do all on solids, whose inside ends at the facets.
inline Point<Float> origin_towards(const Bounce& bounce, const ShadingPoint& point, Vector<Float> direction,
                                   Bool is_far, Bool is_busy) {
    constexpr float grazing = 0.02f;
    constexpr uint32_t kinds = material_flag::terminator_offset | material_flag::has_interior;
    Point<Float> origin = select(is_far, point.far_origin, point.near_origin);
    if (any(has(point.material, material_flag::hair))) [[unlikely]] {
        origin = select(has(point.material, material_flag::hair) && point.surface.segment != none,
                        origin_beside_fibre(point.surface, direction), origin);
    }
    const Float cosine = dot(point.near_side, direction);
    Bool is_raised = (point.material.flags & kinds) == material_flag::terminator_offset && cosine < grazing && is_busy;
    if (!any(is_raised)) return origin;
    const Surface<Float>& surface = point.surface;
    is_raised = is_raised && !is_far && surface.triangle != none &&
                length_squared(surface.shading_normal - surface.normal) > 1e-10f;
    if (!any(is_raised)) return origin;
    const Float height =
        terminator_height(bounce.world.primitives, point, is_raised) * min(1.0f - cosine / grazing, 1.0f);
    return select(is_raised, origin + surface.shading_normal * select(point.from_behind, -height, height), origin);
}

/// A ray that grazes a surface might meet it without end, as might any whose error bound underflows. One that has met
/// it again at once is ended, but seldom.
inline Bool is_stuck(const ShadingPoint& point) {
    const Sampler<Float>& sampler = point.path.sampler;
    return point.distance * point.wo.z <= 4.0f * point.surface.error_bound &&
           hash(sampler.stream, sampler.reversed_index) < (1U << 20);
}

}  // namespace glimt::inline GLIMT_ISA
