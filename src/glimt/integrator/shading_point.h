#pragma once

#include <glimt/integrator/shading_normal.h>
#include <glimt/integrator/training.h>

namespace glimt::inline GLIMT_ISA {

/// Paths at the surfaces that they have hit, ready to scatter.
struct ShadingPoint {
    Path<Float> path;
    MaterialRecord<Float> material;
    Surface<Float> surface;
    /// Of the ray that hit it.
    Float distance, time;
    /// Of the path so far, if there is a light pass. Unlike `distance`, it is the same from every accelerator.
    Float length{};
    /// z is the shading normal on the viewer's side.
    Basis<Float> frame{};
    Vector<Float> wo{};
    /// The geometric normal on the viewer's side.
    Vector<Float> near_side{};
    /// Where reflected and transmitted rays start.
    Point<Float> near_origin{}, far_origin{};
    Bool from_behind{};
    /// Whether the shading normal had to be turned to face the viewer.
    Bool is_normal_turned{};
    /// The paths' places in their queue.
    Uint index;
    Bool is_busy;
    /// Set for those that scatter.
    CacheEntry<Float> cache_entry{};
};

/// Turns a normal that faces away from the viewer until it has at least the cosine `least`.
inline Vector<Float> facing_viewer(Vector<Float> normal, Vector<Float> to_viewer, Float least) {
    const Float lack = least - dot(normal, to_viewer);
    return select(lack > 0.0f, normalize(normal + to_viewer * lack, to_viewer), normal);
}

/// With the shading normal, for a material whose sides are by geometry.
inline Float least_cosine(Float geometric_cosine) { return min(0.5f * abs(geometric_cosine), 0.02f); }

[[gnu::noinline, gnu::flatten]] inline ShadingPoint shading_point(const Bounce& bounce, Batch batch) {
    const World& world = bounce.world;
    const Query<Float> query = gather(bounce.paths.queries.data(), batch.index);
    const Hit<Float> hit = gather(bounce.hits, batch.index);
    ShadingPoint point{.path = gather(bounce.paths.records.data(), batch.index),
                       .material = gather(world.materials.records, hit.material),
                       .surface = surface_at(world.primitives, query, hit),
                       .distance = hit.t,
                       .time = query.time,
                       .index = batch.index,
                       .is_busy = batch.is_busy};
    if (bounce.boundaries != nullptr) {
        point.surface.error_bound = max(point.surface.error_bound, gather(bounce.boundaries, batch.index).error_bound);
    }
    const Surface<Float>& surface = point.surface;
    if (world.light_pass != nullptr || world.irradiance != nullptr) {
        const Float reach = length(surface.position - query.ray.origin);
        point.length = point.path.length + reach;
        point.path.footprint = select(point.path.pdf < infinity<Float>,
                                      reach / sqrt(max(pi<Float> * point.path.pdf, 1.0f)), point.path.footprint);
    }
    const MaterialRecord<Float>& material = point.material;
    const Vector<Float> to_viewer = -query.ray.direction;
    Vector<Float> normal = mapped_normal(world, surface, material);

    // By geometry, the geometric normal says which side the viewer is on, and a reflection always starts there. One
    // that points into the surface just meets it again, so no light is lost. Otherwise the shading normal says so, and
    // each ray leaves on the side that it points to.
    const Bool by_geometry = (material.flags & material_flag::sides_by_geometry) != 0U;
    const Float geometric_cosine = dot(surface.normal, to_viewer);
    const Bool from_behind = select(by_geometry, geometric_cosine, dot(normal, to_viewer)) < 0.0f;
    const Float side = select(from_behind, Float(-1), Float(1));
    const Float least = select(by_geometry, least_cosine(geometric_cosine), 0.0f);
    point.is_normal_turned = dot(normal, to_viewer) * side < least;
    normal = facing_viewer(normal * side, to_viewer, least);

    point.frame = shading_frame(world, surface, normal, (material.flags & material_flag::anisotropic) != 0U);
    point.wo = to_local(point.frame, to_viewer);
    point.wo.z = max(point.wo.z, 1e-6f);
    point.near_side = surface.normal * side;
    point.near_origin = surface.position + point.near_side * surface.error_bound;
    point.far_origin = surface.position - point.near_side * surface.error_bound;
    point.from_behind = from_behind;
    return point;
}

inline Bool has(const MaterialRecord<Float>& material, uint32_t flags) { return (material.flags & flags) != 0U; }

/// Whether a ray starts on the far side that leaves in `direction`, which is `wi` in the shading frame.
inline Bool leaves_far_side(const ShadingPoint& point, Vector<Float> wi, Vector<Float> direction) {
    const Bool by_geometry = (point.material.flags & material_flag::sides_by_geometry) != 0U;
    return select(by_geometry, wi.z, dot(point.near_side, direction)) < 0.0f;
}

}  // namespace glimt::inline GLIMT_ISA
