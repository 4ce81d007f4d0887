#pragma once

#include <glimt/io/gltf/accessors.h>

namespace draco {
class Mesh;
}

namespace glimt::gltf {

/// The corners or the points that Draco data declares, whichever are more. The decoder allocates for them unchecked.
[[nodiscard]] size_t declared_draco_size(std::string_view bytes, const Field& description);

/// What a primitive's KHR_draco_mesh_compression object holds.
class DracoMesh {
  public:
    DracoMesh(std::string_view bytes, const Field& description);

    [[nodiscard]] Accessor indices() const;
    /// The attribute that the number `id` names, which stands in for the data of `accessor`.
    [[nodiscard]] Accessor attribute(const Field& id, const Field& accessor) const;

  private:
    Field description_;
    std::shared_ptr<const draco::Mesh> mesh_;
};

}  // namespace glimt::gltf
