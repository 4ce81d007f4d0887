#include <glimt/accel/bvh/reference.h>

namespace glimt::bvh {
namespace {

using Corners = std::array<Quad, 3>;

Corners corners_of(const Primitives& primitives, uint32_t face) {
    const Triangle<float> triangle = triangle_of(primitives, face);
    return {quad_of(triangle.a), quad_of(triangle.b), quad_of(triangle.c)};
}

Bounds bounds_of(const Corners& corners) {
    const auto& [a, b, c] = corners;
    return merge(merge({a, a}, {b, b}), {c, c});
}

/// The padding for a triangle's box. Rounding in the watertight test moves a vertex by a few ulps of its distance from
/// the ray origin. Traversal covers the part that grows with the ray, and this covers the part that grows with the
/// triangle. A flat axis needs none, so a ray that leaves a wall starts outside the wall's box.
Quad margin_of(const Bounds& triangle) {
    const Quad size = triangle.high - triangle.low;
    const Quad reach = triangle.high > -triangle.low ? triangle.high : -triangle.low;
    return size > 0 ? (size * 8 + reach * 3) * roundoff<float> : Quad{};
}

Bounds grown(const Bounds& bounds, Quad margin) { return {bounds.low - margin, bounds.high + margin}; }

}  // namespace

Bounds bounds_of_face(const Primitives& primitives, uint32_t face) {
    const Bounds bounds = bounds_of(corners_of(primitives, face));
    return grown(bounds, margin_of(bounds));
}

Reference reference_to(const Items& items, uint32_t item) {
    return {item < items.faces.count ? bounds_of_face(items.primitives, items.faces.first + item)
                                     : items.others[item - items.faces.count].bounds,
            item};
}

std::array<Reference, 2> cut(const Items& items, const Reference& reference, int axis, float position) {
    const uint32_t item = reference.item();
    Bounds below, above;
    if (item < items.faces.count) {
        const Corners corners = corners_of(items.primitives, items.faces.first + item);
        for (size_t i = 0; i < 3; ++i) {
            const Quad from = corners[i], to = corners[(i + 1) % 3];
            if (from[axis] <= position) below = merge(below, {from, from});
            if (from[axis] >= position) above = merge(above, {from, from});
            if ((from[axis] < position) == (to[axis] < position)) continue;
            const Quad crossing = from + (to - from) * ((position - from[axis]) / (to[axis] - from[axis]));
            below = merge(below, {crossing, crossing});
            above = merge(above, {crossing, crossing});
        }
        const Quad margin = margin_of(bounds_of(corners)) * 2;  // Clipping rounds too.
        below = grown(below, margin);
        above = grown(above, margin);
    } else {
        below = above = reference;
        below.high[axis] = above.low[axis] = position;
    }
    return {{{overlap(below, reference), item}, {overlap(above, reference), item}}};
}

}  // namespace glimt::bvh
