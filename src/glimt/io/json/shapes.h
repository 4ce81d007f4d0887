#pragma once

#include <glimt/io/json/sections.h>

namespace glimt::json {

[[nodiscard]] std::string read_shape_kind(const Value& shape);

/// The keys that an object has for being a shape of this kind.
[[nodiscard]] Words shape_keys(const std::string& kind);

/// Those of the object's keys that describe its round shape, as plain numbers.
[[nodiscard]] std::vector<Member> round_shape_keys(const Value& object, const std::string& kind);

/// The index of an object's shape. All quads share one, and so do all boxes.
[[nodiscard]] uint32_t read_shape(const Value& object, const std::string& kind, Context& context);

/// For an object that names none: the default material, or one that shows a mesh's "colors".
[[nodiscard]] uint32_t own_material(const Value& object, Context& context);

}  // namespace glimt::json
