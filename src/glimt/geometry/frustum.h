#pragma once

#include <glimt/geometry/box.h>
#include <glimt/geometry/plane.h>
#include <glimt/geometry/sphere.h>
#include <glimt/math/projection.h>

#include <algorithm>
#include <array>

namespace glimt {

/// A view frustum.
template <class F>
struct Frustum {
    /// Left, right, bottom, top, near and far, all facing in.
    std::array<Plane<F>, 6> planes{};
};

inline namespace GLIMT_ISA {

/// Extracts the planes of projection * view (Gribb and Hartmann 2001, "Fast Extraction of Viewing Frustum Planes from
/// the World-View-Projection Matrix"). A degenerate plane, such as a far plane lost in rounding, culls nothing.
template <std::floating_point F>
Frustum<F> to_frustum(const Matrix4<F>& world_to_clip, ClipSpace clip) {
    const auto where_positive = [rows = transpose(world_to_clip)](const Vector4<F>& weights) {
        const auto [x, y, z, w] = rows * weights;
        const Normal<F> normal{x, y, z}, unit = direction_of(normal);
        const F size = dot(normal, unit);
        return size > 0 ? Plane<F>{unit, -w / size} : Plane<F>{.offset = -infinity<F>};
    };
    const F up = top_edge<F>(clip);
    return {{where_positive({1, 0, 0, 1}), where_positive({-1, 0, 0, 1}), where_positive({0, up, 0, 1}),
             where_positive({0, -up, 0, 1}), where_positive({0, 0, 1, -near_depth<F>(clip)}),
             where_positive({0, 0, -1, 1})}};
}

/// False only if the shape is wholly outside one of the planes, so a near miss beside an edge may give true.
template <std::floating_point F>
constexpr bool may_overlap(const Frustum<F>& frustum, const Sphere<F>& sphere) {
    return std::all_of(frustum.planes.begin(), frustum.planes.end(),
                       [&](const Plane<F>& plane) { return signed_distance(plane, sphere.center) >= -sphere.radius; });
}
template <std::floating_point F>
constexpr bool may_overlap(const Frustum<F>& frustum, const Box<F>& box) {
    return !is_empty(box) && std::all_of(frustum.planes.begin(), frustum.planes.end(), [&](const Plane<F>& plane) {
        const Normal<F> n = plane.normal;
        const Point<F> innermost{(n.x < 0 ? box.min : box.max).x, (n.y < 0 ? box.min : box.max).y,
                                 (n.z < 0 ? box.min : box.max).z};
        return signed_distance(plane, innermost) >= 0;
    });
}

template <std::floating_point F>
constexpr bool contains(const Frustum<F>& frustum, Point<F> p) {
    return may_overlap(frustum, Sphere<F>{p, 0});
}

}  // namespace GLIMT_ISA
}  // namespace glimt
