#pragma once

// Woop, Benthin and Wald 2013, "Watertight Ray/Triangle Intersection": no ray slips between triangles that share an
// edge or a vertex. It needs -ffp-contract=off, which the CMake target passes on.

#include <glimt/geometry/triangle.h>

namespace glimt {

/// Ray space: `axis_z` is the direction's largest component, and the shear makes the ray parallel to that axis.
template <class F>
struct RaySpace {
    int axis_x, axis_y, axis_z;
    Vector2<F> shear;
};

inline namespace GLIMT_ISA {

template <std::floating_point F>
constexpr RaySpace<F> ray_space(Vector<F> direction) {
    const Vector<F> size = abs(direction);
    const int x_or_y = size.y > size.x ? 1 : 0;
    const int z = size.z > max(size.x, size.y) ? 2 : x_or_y;
    const int x = (z + 1) % 3, y = (z + 2) % 3;
    const F along = component(direction, z);
    return {x, y, z, {component(direction, x) / along, component(direction, y) / along}};
}

/// Projects a vertex along the ray. `offset` is from the ray's origin, with its axes permuted to ray space.
template <class F>
constexpr Vector2<F> sheared(Vector<F> offset, Vector2<F> shear) {
    return {offset.x - shear.x * offset.z, offset.y - shear.y * offset.z};
}

/// The edge functions, which are unnormalised barycentrics. Both products of each are rounded, so the triangle across
/// the edge gets the exact negative, and a sign can be lost but never wrong.
template <class F>
constexpr Barycentric<F> edge_sides(Vector2<F> a, Vector2<F> b, Vector2<F> c) {
    return {cross(b, c), cross(c, a), cross(a, b)};
}

/// The ray-space z at which the ray meets the triangle's plane. The inputs' axes are permuted to ray space.
template <class F>
constexpr F depth_of_plane(Point<F> origin, Vector2<F> shear, const Triangle<F>& triangle) {
    const Vector<F> normal = area_normal(triangle);
    return dot(triangle.a - origin, normal) / (shear.x * normal.x + shear.y * normal.y + normal.z);
}

/// Clamps `depth` to the range of the vertices' depths, since it is noise for a ray that nearly lies in the plane. A
/// NaN becomes the least.
template <class F>
constexpr F within_corners(F depth, F a, F b, F c) {
    const F low = a < b ? a : b, high = a > b ? a : b;
    const F least = low < c ? low : c, most = high > c ? high : c;
    const F raised = depth > least ? depth : least;
    return raised < most ? raised : most;
}

/// The test that the renderer uses. It rounds the vertices' projections, the same way for every triangle. So a ray
/// that is within rounding of an edge, of the plane or of a triangle without area may hit or miss, but it cannot miss
/// on both sides of an edge. A zero direction misses. After a miss, only `found` has a meaning.
template <std::floating_point F>
constexpr TriangleHit<F> intersect_woop(const Ray<F>& ray, const Triangle<F>& triangle, Same<F> t_min = 0,
                                        Same<F> t_max = infinity<F>) {
    if (ray.direction == Vector<F>{}) return {};
    const RaySpace<F> space = ray_space(ray.direction);
    const auto in_order = [&](Point<F> p) {
        return Point<F>{component(p, space.axis_x), component(p, space.axis_y), component(p, space.axis_z)};
    };
    const Point<F> origin = in_order(ray.origin);
    const Triangle<F> corners{in_order(triangle.a), in_order(triangle.b), in_order(triangle.c)};
    const auto view = [&](Point<F> corner) {
        const Vector2<F> seen = sheared(corner - origin, space.shear);
        return Vector2<double>{seen.x, seen.y};  // Products of floats are exact in double, so no sign is lost.
    };
    const auto [u, v, w] = edge_sides(view(corners.a), view(corners.b), view(corners.c));
    const double sum = u + v + w;
    if ((min(u, min(v, w)) < 0 && max(u, max(v, w)) > 0) || sum == 0) return {};
    const F along = component(ray.direction, space.axis_z);
    // This is in double because, in float, a ray that leaves a long thin triangle would hit it again.
    const double depth = depth_of_plane(cast<double>(origin), {space.shear.x, space.shear.y}, cast<double>(corners));
    const F t =
        within_corners(static_cast<F>(depth), corners.a.z - origin.z, corners.b.z - origin.z, corners.c.z - origin.z) *
        (1 / along);
    if (!(t > t_min && t <= t_max && t < infinity<F>)) return {};
    return {.found = true,
            .t = t,
            .weights = {static_cast<F>(u / sum), static_cast<F>(v / sum), static_cast<F>(w / sum)},
            .front = (sum < 0) == (along > 0)};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
