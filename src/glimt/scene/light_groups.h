#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace glimt {

struct Scene;

/// The names of a scene's light groups. The first is "other", for lights that name none, and the rest are sorted.
using LightGroups = std::vector<std::string>;

[[nodiscard]] LightGroups light_groups_of(const Scene& scene);

/// 0 for a name that is not among them.
[[nodiscard]] uint32_t index_of(const LightGroups& groups, const std::string& name);

}  // namespace glimt
