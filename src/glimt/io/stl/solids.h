#pragma once

// Both encodings leave out the facets' normals, which exporters often get wrong: the order of the corners says the
// same.

#include <glimt/base/error.h>
#include <glimt/scene/shape.h>

#include <string>
#include <vector>

namespace glimt::stl {

struct Solid {
    std::string name{};
    Mesh mesh{};
};

/// Each throws `Error`, and gives only solids that have triangles.
[[nodiscard]] std::vector<Solid> parse_binary(std::string_view bytes, const std::string& file, const Warn& warn);
[[nodiscard]] std::vector<Solid> parse_text(std::string_view text, const std::string& file, const Warn& warn);

}  // namespace glimt::stl
