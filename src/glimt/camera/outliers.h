#pragma once

#include <glimt/geometry/box.h>
#include <glimt/geometry/sphere.h>

#include <functional>
#include <optional>
#include <vector>

namespace glimt {

/// The bounds and area of a triangle, or of a whole shape.
struct Piece {
    Box<double> bounds;
    double area = 0;
};

/// Calls its argument for each piece of a model.
using Pieces = std::function<void(const std::function<void(const Piece&)>&)>;

/// A sphere around a model without its outliers: pieces of very little area that lie far from the rest. Empty if it has
/// none. `sample` represents the pieces by area, and mostly avoids a pass over all of them.
[[nodiscard]] std::optional<Sphere<double>> sphere_without_outliers(std::vector<Piece> sample,
                                                                    const Box<double>& bounds, const Pieces& pieces);

}  // namespace glimt
