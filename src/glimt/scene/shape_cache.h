#pragma once

#include <glimt/scene/scene.h>

namespace glimt {

/// Whether posing the scene changes that shape. No other mesh changes while it has its index.
[[nodiscard]] inline std::vector<bool> deformed_shapes(const Scene& scene) {
    std::vector<bool> deforms(scene.shapes.size());
    for (const Deformer& deformer : scene.animation.deformers) deforms[deformer.shape] = true;
    return deforms;
}

/// A value for each shape, computed on first use.
template <class T>
class ShapeCache {
  public:
    /// Call it first, and after the scene has been edited or posed. It keeps the values of the meshes and curves that
    /// are the same.
    void refresh(const Scene& scene) {
        values_.resize(scene.shapes.size());
        was_mesh_.resize(scene.shapes.size());
        const std::vector<bool> deforms = deformed_shapes(scene);
        for (size_t i = 0; i < values_.size(); ++i) {
            if (!was_mesh_[i] || deforms[i]) values_[i].reset();
            was_mesh_[i] =
                std::holds_alternative<Mesh>(scene.shapes[i]) || std::holds_alternative<Curves>(scene.shapes[i]);
        }
    }

    [[nodiscard]] const T& of(uint32_t shape, const auto& compute) {
        std::optional<T>& value = values_[shape];
        return value ? *value : value.emplace(compute());
    }

  private:
    std::vector<std::optional<T>> values_;
    std::vector<bool> was_mesh_;
};

}  // namespace glimt
