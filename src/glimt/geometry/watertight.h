#pragma once

// Woop, Benthin and Wald 2013, "Watertight Ray/Triangle Intersection": no ray slips between triangles that share an
// edge or a vertex. It needs -ffp-contract=off, which the CMake target passes on.

#include <glimt/geometry/triangle.h>

namespace glimt {

/// A view along a ray. `axis_z` is the direction's largest component, and the shear makes the ray parallel to it.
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

/// Where a corner appears in the view. `offset` is from the ray's origin, with its components in the view's order.
template <class F>
constexpr Vector2<F> sheared(Vector<F> offset, Vector2<F> shear) {
    return {offset.x - shear.x * offset.z, offset.y - shear.y * offset.z};
}

/// Which side of each edge the ray passes: the corners' weights, not yet normalised. Both products of each are
/// rounded, so the triangle across the edge gets the exact negative, and a sign can be lost but never wrong.
template <class F>
constexpr Barycentric<F> edge_sides(Vector2<F> a, Vector2<F> b, Vector2<F> c) {
    return {cross(b, c), cross(c, a), cross(a, b)};
}

/// How far along the view's z the ray meets the triangle's plane, but no nearer or farther than the triangle itself.
/// Components are in the view's order. It is worked out in `double`, since in `float` a long thin triangle would
/// shadow a ray that leaves it.
template <std::floating_point F>
constexpr F crossing_depth(Point<F> origin, Vector2<F> shear, const Triangle<F>& triangle) {
    const auto [a, b, c] = cast<double>(triangle);
    const Vector<double> normal = cross(b - a, c - a);
    const double depth = dot(a - cast<double>(origin), normal) / dot(Vector<double>{shear.x, shear.y, 1}, normal);
    const F low = min(triangle.a.z, min(triangle.b.z, triangle.c.z));
    const F high = max(triangle.a.z, max(triangle.b.z, triangle.c.z));
    return clamp(static_cast<F>(depth), low - origin.z, high - origin.z);
}

/// Edges and corners count as inside. A zero direction, a parallel ray and a triangle without area miss.
/// Only `found` has a meaning after a miss.
template <std::floating_point F>
constexpr TriangleHit<F> intersect_watertight(const Ray<F>& ray, const Triangle<F>& triangle, Same<F> t_min = 0,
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
    const F t = crossing_depth(origin, space.shear, corners) * (1 / along);
    if (!(t > t_min && t <= t_max && t < infinity<F>)) return {};
    return {.found = true,
            .t = t,
            .weights = {static_cast<F>(u / sum), static_cast<F>(v / sum), static_cast<F>(w / sum)},
            .front = (sum < 0) == (along > 0)};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
