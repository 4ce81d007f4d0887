#pragma once

#include <glimt/io/json/sections.h>

namespace glimt::json {

[[nodiscard]] std::string read_shape_kind(const Value& shape);

/// The keys that an object has for being a shape of this kind.
[[nodiscard]] Words shape_keys(const std::string& kind);

class ShapeReader {
  public:
    /// The index of an object's shape. All quads share one, and so do all boxes.
    [[nodiscard]] uint32_t read(const Value& object, const std::string& kind, Context& context);
    /// For an object that names none: the default one, or one that shows a mesh's "colors".
    [[nodiscard]] uint32_t own_material(const Value& object, SceneBuilder& builder);

  private:
    std::optional<uint32_t> vertex_colored_;
    std::map<std::string, uint32_t> unit_meshes_;
};

}  // namespace glimt::json
