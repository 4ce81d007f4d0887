#pragma once

#include <glimt/math/trs.h>
#include <glimt/scene/mount.h>
#include <glimt/scene/shape.h>
#include <glimt/scene/track.h>

namespace glimt {

/// A frame that moves. Where a track is empty, or no time is given, it has the part of `rest`.
struct MovingNode {
    /// It names only earlier nodes.
    Mount parent{};
    Trs<double> rest{};
    /// A scale has three factors, or the nine numbers of three axes.
    Track translation{}, rotation{}, scale{};
    /// In place of a rotation: the node has the axes of a camera that looks at this point, with `up` above.
    Track target{}, up{};
};

/// Adds a key for a matrix, split into a translation, a rotation and a stretch as pbrt does (Shoemake and Duff 1992,
/// "Matrix Animation and Polar Decomposition"). It must be invertible.
void add_matrix_key(MovingNode& node, double time, const Frame<double>& matrix);

/// Makes a mesh out of morph targets and a skin, as glTF does.
struct Deformer {
    struct Target {
        /// Each is empty, or has a shift for each vertex.
        std::vector<Vector<float>> positions{}, normals{}, tangents{};
    };
    struct Influence {
        uint32_t joint = 0;
        float weight = 0;
    };

    /// The index of the shape that it makes.
    uint32_t shape = 0;
    /// With `rest_weights` worked in, before the skin.
    Mesh rest{};
    std::vector<Target> targets{};
    /// Both have one for each target. The track may be empty.
    std::vector<double> rest_weights{};
    Track weights{};
    /// From the mesh's coordinates to the world's.
    std::vector<Mount> joints{};
    /// The same count for each vertex. Their weights count in proportion, and not all are 0.
    std::vector<Influence> influences{};
};

/// The mesh for these weights and these frames of its joints.
[[nodiscard]] Mesh deform(const Deformer& deformer, std::span<const double> weights,
                          std::span<const Frame<double>> joints);

/// For when vertices of `rest` have been copied to its end.
void follow_copied_vertices(Deformer& deformer, const Mesh& before);

struct Animation {
    std::vector<MovingNode> nodes{};
    std::vector<Deformer> deformers{};
};

}  // namespace glimt
