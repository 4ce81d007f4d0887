#pragma once

#include <glimt/io/pbrt/draft.h>

namespace glimt::pbrt {

using NamedMaterials = std::map<std::string, std::shared_ptr<const Material>>;

/// The material of the given kind, from a `Material` or `MakeNamedMaterial` statement.
[[nodiscard]] Material read_material(Draft& draft, Statement& statement, const std::string& kind,
                                     const NamedMaterials& named);

}  // namespace glimt::pbrt
