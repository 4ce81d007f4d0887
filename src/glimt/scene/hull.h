#pragma once

#include <glimt/geometry/distance.h>
#include <glimt/scene/scene.h>

#include <variant>
#include <vector>

namespace glimt {

/// A convex figure that holds a shape, in the coordinates from which `Placed::placement` starts.
using Hull = std::variant<Box<double>, Sphere<double>, Plane<double>>;

/// One for each of the scene's shapes.
[[nodiscard]] std::vector<Hull> hulls_of(const Scene& scene);

/// Empty for a plane.
[[nodiscard]] Box<double> world_bounds(const Hull& hull, const Frame<double>& placement);

/// Whether axes are at right angles, but for rounding.
[[nodiscard]] bool is_orthogonal(const Basis<double>& axes);

/// What a placement makes of the unit sphere, if that is still round.
[[nodiscard]] std::optional<Sphere<double>> round_sphere(const Frame<double>& placement);

}  // namespace glimt
