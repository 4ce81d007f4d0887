#pragma once

#include <glimt/geometry/distance.h>
#include <glimt/scene/scene.h>

#include <variant>
#include <vector>

namespace glimt {

/// A shape's convex bounding volume, in the space that `PartInstance::placement` maps to the world.
using BoundingVolume = std::variant<Box<double>, Sphere<double>, Plane<double>>;

/// The bounding volume of each of the scene's shapes.
[[nodiscard]] std::vector<BoundingVolume> bounding_volumes(const Scene& scene);

/// The world-space AABB of a bounding volume; empty for a plane.
[[nodiscard]] Box<double> world_bounds(const BoundingVolume& volume, const Frame<double>& placement);

/// Whether the axes are orthogonal, to within rounding.
[[nodiscard]] bool is_orthogonal(const Basis<double>& axes);

/// The unit sphere under a transform, if the result is a sphere and not an ellipsoid.
[[nodiscard]] std::optional<Sphere<double>> round_sphere(const Frame<double>& placement);

}  // namespace glimt
