#pragma once

#include <glimt/io/import/process.h>

namespace glimt::importer {

/// Reads the model that the importer has unpacked. Messages name its files as if the archive were a folder.
[[nodiscard]] Model read_unpacked(const Reply& reply, const std::filesystem::path& archive, ModelOptions options,
                                  SceneBuilder& builder, const Warn& warn);

}  // namespace glimt::importer
