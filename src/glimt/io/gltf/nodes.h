#pragma once

#include <glimt/io/gltf/channels.h>

namespace glimt::gltf {

/// A file's hierarchy, which is known to be a set of trees.
class Nodes {
  public:
    explicit Nodes(const Field& root);

    /// Adds the nodes that the tracks move to the scene.
    void animate(const std::map<size_t, NodeTracks>& tracks, SceneBuilder& builder);

    /// The nodes of a scene, depth first. Of an empty field, those of the whole file.
    [[nodiscard]] std::vector<size_t> nodes_in(const Field& scene) const;

    /// Whether KHR_node_visibility shows it and all of its ancestors.
    [[nodiscard]] bool is_visible(size_t node) const { return is_visible_[node]; }
    [[nodiscard]] const Field& field(size_t node) const { return fields_[node]; }
    [[nodiscard]] const Frame<double>& placement(size_t node) const { return placements_[node]; }

    /// Of something that the node holds in this frame. Empty if the node does not move.
    [[nodiscard]] TransformChain chain(size_t node, const Frame<double>& local = {}) const;

    /// The transforms of the node's mesh within the node: one, or those of EXT_mesh_gpu_instancing.
    [[nodiscard]] std::vector<Frame<double>> instances(size_t node, Accessors& accessors, Budget& budget) const;
    /// For each joint of one of "skins", the map from a mesh's coordinates to the world's.
    [[nodiscard]] std::vector<TransformChain> joints(const Field& skin, Accessors& accessors) const;

  private:
    void link(const Field& list);
    void place();

    std::vector<Field> fields_;
    std::vector<std::vector<size_t>> children_;
    std::vector<std::optional<size_t>> parents_;
    std::vector<size_t> roots_, parents_first_;
    /// World transforms in the rest pose.
    std::vector<Frame<double>> placements_;
    std::vector<TransformChain> chains_;
    std::vector<bool> is_visible_;
};

}  // namespace glimt::gltf
