#pragma once

#include <glimt/io/model.h>

namespace glimt {

/// Whether `bytes` are as many as the binary STL header among them declares.
[[nodiscard]] bool is_binary_stl(std::string_view bytes);

/// `read_model` for text and binary STL (docs/models.md). Gives at least one object.
[[nodiscard]] Model read_stl(const std::filesystem::path& path, std::string bytes, const ModelOptions& options,
                             SceneBuilder& builder, const Warn& warn);

}  // namespace glimt
