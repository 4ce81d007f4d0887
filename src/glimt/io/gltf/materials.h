#pragma once

#include <glimt/io/gltf/channels.h>
#include <glimt/io/gltf/textures.h>
#include <glimt/io/panes.h>

#include <set>

namespace glimt::gltf {

/// A material's index in the scene, and what it needs from a mesh.
struct MaterialInfo {
    uint32_t material = 0;
    /// The sets of texture coordinates that it reads.
    std::set<uint32_t> uv_sets{};
    bool needs_tangents = false;
    /// The transmittance of its volume over the stated thickness.
    Rgb<float> pane_tint{1, 1, 1};
};

/// Adds each material to the scene when it is first used.
class Materials {
  public:
    /// `variant` is the name or number of one of KHR_materials_variants.
    Materials(const Field& root, const std::optional<std::string>& variant, const Channels& channels,
              Textures& textures, SceneBuilder& builder);

    [[nodiscard]] const MaterialInfo& of(const Field& primitive);

    [[nodiscard]] PaneTints pane_tints() const;

  private:
    /// One of "materials", or an empty field for the default one.
    [[nodiscard]] Field material_of(const Field& primitive) const;

    const Channels& channels_;
    Textures& textures_;
    SceneBuilder& builder_;
    std::optional<Field> variant_;
    /// The materials of primitives that have vertex colours.
    std::set<Field> tinted_;
    std::map<Field, MaterialInfo> infos_;
};

}  // namespace glimt::gltf
