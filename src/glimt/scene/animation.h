#pragma once

#include <glimt/math/trs.h>
#include <glimt/scene/shape.h>
#include <glimt/scene/track.h>
#include <glimt/scene/transform_chain.h>

namespace glimt {

/// An animated transform node. It takes a component from `rest` if that track is empty, or if no time is given.
struct MovingNode {
    /// Its parent transform, which may refer only to earlier nodes.
    TransformChain parent{};
    Trs<double> rest{};
    /// A scale key has three factors, or the nine numbers of a 3x3 matrix.
    Track translation{}, rotation{}, scale{};
    /// A look-at constraint in place of `rotation`: the node gets the axes of a camera aimed at `target`.
    Track target{}, up{};
};

/// Adds a keyframe for an invertible matrix, decomposed into translation, rotation and stretch as in pbrt (Shoemake and
/// Duff 1992, "Matrix Animation and Polar Decomposition").
void add_matrix_key(MovingNode& node, double time, const Frame<double>& matrix);

/// Deforms a mesh by morph targets and linear blend skinning, as in glTF.
struct Deformer {
    struct Target {
        /// Each is empty, or has one displacement per vertex.
        std::vector<Vector<float>> positions{}, normals{}, tangents{};
    };
    struct Influence {
        uint32_t joint = 0;
        float weight = 0;
    };

    /// The index of the shape that receives the deformed mesh.
    uint32_t shape = 0;
    /// The mesh with `rest_weights` applied, before skinning.
    Mesh rest{};
    std::vector<Target> targets{};
    /// The morph weights, one per target: at rest, and animated. The track may be empty.
    std::vector<double> rest_weights{};
    Track weights{};
    /// The joint matrices, from mesh space to world space.
    std::vector<TransformChain> joints{};
    /// The same number for each vertex. A vertex's weights need not sum to 1, but are not all 0.
    std::vector<Influence> influences{};
};

/// The deformed mesh for the given morph weights and joint matrices.
[[nodiscard]] Mesh deform(const Deformer& deformer, std::span<const double> weights,
                          std::span<const Frame<double>> joints);

/// Extends the per-vertex data after vertices of `rest` have been duplicated at its end. `before` is the old mesh.
void follow_copied_vertices(Deformer& deformer, const Mesh& before);

struct Animation {
    std::vector<MovingNode> nodes{};
    std::vector<Deformer> deformers{};
};

}  // namespace glimt
