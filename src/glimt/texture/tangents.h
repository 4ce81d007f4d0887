#pragma once

#include <glimt/scene/placed.h>

namespace glimt {

/// For each corner of each triangle of a mesh.
using CornerTangents = std::vector<std::array<Tangent, 3>>;

/// The tangents that are made for meshes which need some and have none.
struct Tangents {
    std::vector<CornerTangents> sets;
    /// For each `Placed`, an index into `sets`, or `none`. Empty if there are no sets.
    std::vector<uint32_t> set_of_part;
    /// Whether any part has tangents, given or made.
    bool exist = false;
};

/// The directions of a normal map's x and y in the world, at any length. Zero where there are none.
struct TangentPair {
    Vector<float> x, y;
};

/// Smooth tangents along the first of the mapping's coordinates, by the rules of MikkTSpace (Mikkelsen 2008,
/// "Simulation of Wrinkled Surfaces Revisited"), which is what normal maps are baked against.
[[nodiscard]] CornerTangents make_tangents(const Mesh& mesh, const Mapping& mapping);

[[nodiscard]] Tangents compile_tangents(const Scene& scene, std::span<const Placed> parts);

struct Textures;

/// At a point of a triangle, which has these `weights` for its second and third corners.
[[nodiscard]] TangentPair tangents_at(const Textures& textures, uint32_t instance, uint32_t triangle,
                                      Vector2<float> weights);

}  // namespace glimt
