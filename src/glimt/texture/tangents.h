#pragma once

#include <glimt/scene/part_instance.h>

#include <map>

namespace glimt {

/// A tangent for each corner of each triangle of a mesh.
using CornerTangents = std::vector<std::array<Tangent, 3>>;

/// The tangents that are generated for meshes which need some and have none.
struct Tangents {
    std::vector<CornerTangents> sets;
    /// From a shape and a texture to an index into `sets`.
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> known;
    /// For each instance, an index into `sets`, or `none`. Empty if there are no sets.
    std::vector<uint32_t> set_of_part;
    /// Whether any part has tangents, given or made.
    bool exist = false;
};

/// The world-space tangent and bitangent, not normalised. Zero where there are none.
struct TangentPair {
    Vector<float> x, y;
};

/// Smooth tangents along the mapping's u, by the rules of MikkTSpace (Mikkelsen 2008, "Simulation of Wrinkled Surfaces
/// Revisited"), which is what normal maps are baked against.
[[nodiscard]] CornerTangents make_tangents(const Mesh& mesh, const Mapping& mapping);

/// It takes what it can from `earlier`, which must be of the same textures.
[[nodiscard]] Tangents compile_tangents(const Scene& scene, std::span<const PartInstance> parts, Tangents earlier = {});

struct Textures;

/// The tangent frame at a point of a triangle. `weights` are the barycentrics of its second and third vertices.
[[nodiscard]] TangentPair tangents_at(const Textures& textures, uint32_t instance, uint32_t triangle,
                                      Vector2<float> weights);

}  // namespace glimt
