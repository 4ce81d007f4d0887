#pragma once

// The generalised winding number of a surface (Jacobson, Kavan and Sorkine-Hornung 2013) is the signed count of a ray's
// crossings, plus a term that depends on the surface's boundary alone: the solid angle of the spherical triangles that
// join its edges to the direction opposite the ray's, over 4 pi.

#include <glimt/geometry/distance.h>
#include <glimt/scene/shape.h>

#include <vector>

namespace glimt {

/// A shape's boundary edges, in a binary tree. Distant ones count through a first-order expansion, as triangles do in
/// Barill et al. 2018, "Fast Winding Numbers for Soups and Clouds". It is empty for a closed shape or a plane.
struct BoundaryTree {
    struct Node {
        Sphere<double> bounds;
        /// The sum of the edges as vectors, and that sum weighted by each coordinate of their middles from the centre.
        Vector<double> sum;
        Basis<double> moments;
        uint32_t first, count;
        /// The index of its second child, or 0 in a leaf. The first follows the node.
        uint32_t second;
    };

    /// Each runs the way that its triangle's corners do.
    std::vector<LineSegment<double>> edges;
    std::vector<Node> nodes;
    /// How far the edges may be from the true boundary.
    double error_bound = 0;
};

/// In the space that `PartInstance::placement` maps to the world. Vertices in the same place count as one.
[[nodiscard]] BoundaryTree boundary_of(const Shape& shape);

struct BoundaryTerm {
    double value = 0;
    /// Whether the ray passes so near an edge that the term may be off by 1.
    bool is_unsure = false;
};

/// For a ray from the origin along a unit direction, and a surface whose front is that of its winding.
[[nodiscard]] BoundaryTerm boundary_term(const BoundaryTree& boundary, const Frame<double>& placement,
                                         Vector<double> direction);

}  // namespace glimt
