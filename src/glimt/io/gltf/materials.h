#pragma once

#include <glimt/io/gltf/textures.h>
#include <glimt/io/panes.h>

#include <set>

namespace glimt::gltf {

/// A material of the scene, and what it asks of a mesh.
struct Look {
    uint32_t material = 0;
    /// The sets of texture coordinates that it reads.
    std::set<uint32_t> uv_sets{};
    bool needs_tangents = false;
    /// What its volume leaves of white light over its stated thickness.
    Rgb<float> pane_tint{1, 1, 1};
};

/// Adds each material to the scene when it is first used.
class Materials {
  public:
    /// `variant` is the name or number of one of KHR_materials_variants.
    Materials(const Field& root, const std::optional<std::string>& variant, Textures& textures, SceneBuilder& builder);

    [[nodiscard]] const Look& of(const Field& primitive);

    [[nodiscard]] PaneTints pane_tints() const;

  private:
    /// One of "materials", or an empty field for the default one.
    [[nodiscard]] Field material_of(const Field& primitive) const;

    Textures& textures_;
    SceneBuilder& builder_;
    std::optional<Field> variant_;
    /// The materials of primitives that have vertex colours.
    std::set<Field> tinted_;
    std::map<Field, Look> looks_;
};

}  // namespace glimt::gltf
