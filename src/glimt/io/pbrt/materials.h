#pragma once

#include <glimt/io/pbrt/draft.h>

namespace glimt::pbrt {

/// The material of the given kind, from a `Material` or `MakeNamedMaterial` statement.
[[nodiscard]] Material read_material(Draft& draft, Statement& statement, const std::string& kind);

}  // namespace glimt::pbrt
