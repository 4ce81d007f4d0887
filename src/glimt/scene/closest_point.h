#pragma once

#include <glimt/scene/part_instance.h>

namespace glimt {

struct NearestPoint {
    Point<double> position{};
    /// Infinite if there is no surface.
    double distance = infinity<double>;
    /// An index into `Scene::objects`, and the triangle's number in that object; 0 on other shapes.
    uint32_t object = 0;
    size_t primitive = 0;
};

/// Replaces `nearest` if one of the part's triangles, or else its shape, has a point nearer to `p`. Ties go to the
/// lower object and primitive. The points are in the scene's own coordinates.
void try_closest_point(const Scene& scene, const PartInstance& part, size_t triangle, Point<double> p,
                       NearestPoint& nearest);

}  // namespace glimt
