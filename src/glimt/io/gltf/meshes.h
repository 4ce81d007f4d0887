#pragma once

#include <glimt/io/gltf/materials.h>
#include <glimt/io/gltf/primitive.h>

#include <atomic>

namespace glimt::gltf {

/// What is baked into a mesh's vertices. Nodes that differ in it cannot share the mesh.
struct Pose {
    /// Of the morph targets.
    std::vector<double> weights{};
    Track weight_track{};
    /// Of a skin, from the mesh's coordinates to the world's.
    std::vector<TransformChain> joints{};
    /// A singular transform. An instance needs an inverse, so this is baked in instead.
    std::optional<Frame<double>> flattening{};
};

/// Adds meshes to the scene. They stay empty until `decode`.
class Meshes {
  public:
    Meshes(Buffers& buffers, Accessors& accessors, Materials& materials, Budget& budget, SceneBuilder& builder)
        : buffers_(buffers), accessors_(accessors), materials_(materials), budget_(budget), builder_(builder) {}

    /// A part for each primitive of one of "meshes" that has triangles.
    [[nodiscard]] std::vector<Part> add(const Field& mesh, Pose pose);
    /// In parallel.
    void decode();

    /// The primitives that were left out for having no triangles.
    [[nodiscard]] const std::vector<Field>& skipped() const { return skipped_; }

    /// Whether faces were left out for a corner that is not finite.
    [[nodiscard]] bool has_bad_vertex() const { return has_bad_vertex_; }

  private:
    struct Job {
        Primitive primitive;
        std::shared_ptr<const Pose> pose;
        const MaterialInfo* material_info;
        uint32_t shape;
    };

    Buffers& buffers_;
    Accessors& accessors_;
    Materials& materials_;
    Budget& budget_;
    SceneBuilder& builder_;
    std::vector<Job> jobs_;
    std::vector<Field> skipped_;
    std::atomic<bool> has_bad_vertex_ = false;
};

}  // namespace glimt::gltf
