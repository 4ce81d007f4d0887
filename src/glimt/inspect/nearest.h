#pragma once

#include <glimt/scene/closest_point.h>

namespace glimt {

/// The point of any surface that is nearest to `p`, also from inside a solid. For one point, this is quicker than
/// building a BVH.
[[nodiscard]] NearestPoint find_nearest(const Scene& scene, Point<double> p);

}  // namespace glimt
