#pragma once

#include <glimt/scene/scene.h>

#include <span>
#include <vector>

namespace glimt {

/// A kd-tree of a shape's vertices, or of the spheres of its curves. It finds how far they reach in a direction by
/// branch and bound, without reading most of them.
class SupportTree {
  public:
    /// The shape must be a mesh or curves.
    explicit SupportTree(const Shape& shape);

    [[nodiscard]] Box<double> bounds(const Frame<double>& placement) const;

  private:
    static constexpr size_t leaf_size = 8;

    void build(size_t node, std::span<CurvePoint<float>> points);
    /// The greatest dot product of `towards` with any point of the shape.
    [[nodiscard]] double support(Vector<double> towards) const;
    /// The same for one node, or `best` if that is more. `size` is the length of `towards`.
    [[nodiscard]] double search(size_t node, std::span<const CurvePoint<float>> points, Vector<double> towards,
                                double size, double best) const;

    std::vector<CurvePoint<float>> points_;
    /// Node n has the children 2n and 2n + 1, each with half of its points. The root is 1.
    std::vector<Box<double>> boxes_;
};

}  // namespace glimt
