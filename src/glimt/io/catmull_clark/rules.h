#pragma once

// The rules of Catmull and Clark 1978, with the semi-sharp creases of DeRose, Kass and Truong 1998, "Subdivision
// Surfaces in Character Animation".

#include <glimt/math/vector.h>

#include <cstdint>
#include <span>
#include <vector>

namespace glimt::catmull_clark {

/// A sharpness is the number of levels for which the sharp rules hold.
struct Edge {
    uint32_t first = 0, second = 0;
    float sharpness = 0;
};

struct Topology {
    /// As in `PolygonMesh`.
    std::vector<uint32_t> starts{}, indices{};
    std::vector<float> vertex_sharpness{};
    std::vector<Edge> edges{};
    /// The edge from each corner to the next of its face.
    std::vector<uint32_t> corner_edges{};
};

using Values = std::vector<Vector<double>>;

/// Calls `visit(face, previous, corner, next)` for each corner, in order.
void for_each_corner(std::span<const uint32_t> starts, const auto& visit) {
    for (uint32_t face = 0; face + 1 < starts.size(); ++face) {
        const uint32_t first = starts[face], end = starts[face + 1];
        for (uint32_t corner = first; corner < end; ++corner)
            visit(face, (corner == first ? end : corner) - 1, corner, corner + 1 == end ? first : corner + 1);
    }
}

/// Finds the edges of the faces, in order of their ends. One without just two faces is infinitely sharp.
void find_edges(Topology& topology);

/// Each corner becomes the quad of its index. The vertices are the old ones, then the edges', then the faces'.
[[nodiscard]] Topology refine(const Topology& topology);
[[nodiscard]] Values refine(const Topology& topology, const Values& values);

/// Each vertex's value on the limit surface (Halstead, Kass and DeRose 1993). What is still sharp counts as infinitely
/// so.
[[nodiscard]] Values limit_of(const Topology& topology, const Values& values);

}  // namespace glimt::catmull_clark
