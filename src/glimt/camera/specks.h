#pragma once

#include <glimt/geometry/box.h>
#include <glimt/geometry/sphere.h>

#include <functional>
#include <optional>
#include <vector>

namespace glimt {

/// A triangle, or a whole shape.
struct Piece {
    Box<double> bounds;
    double area = 0;
};

/// Calls its argument for each piece of a model.
using Pieces = std::function<void(const std::function<void(const Piece&)>&)>;

/// A sphere that holds all of a model but for its specks: pieces of very little area that lie far from the rest. Empty
/// if it has none. `sample` stands for the pieces by area, and mostly spares a look at them all.
[[nodiscard]] std::optional<Sphere<double>> sphere_without_specks(std::vector<Piece> sample, const Box<double>& bounds,
                                                                  const Pieces& pieces);

}  // namespace glimt
