#pragma once

#include <glimt/io/import/places.h>
#include <glimt/io/model_files.h>

namespace glimt::importer {

/// Adds the reply's shapes to the scene, and gives the parts of each. `materials` has the indices of the reply's.
[[nodiscard]] std::vector<std::vector<Part>> add_shapes(const Reply& reply, const Places& places,
                                                        std::span<const uint32_t> materials, const Location& file,
                                                        ModelFiles& files, SceneBuilder& builder, const Warn& warn);

}  // namespace glimt::importer
