#pragma once

#include <glimt/base/error.h>
#include <glimt/io/scene_builder.h>

#include <filesystem>
#include <optional>

namespace glimt {

/// The file that a model names at `location`, perhaps as Windows would: with backslashes, in another letter case, or
/// in a folder of its author's. If there is none, warns where the `noun` was looked for.
[[nodiscard]] std::optional<std::filesystem::path> find_file(const std::string& name, const Location& location,
                                                             std::string_view noun, const Warn& warn);

/// The image that `find_file` finds. Null, after a warning, if it is missing or cannot be read.
/// Lack of memory is an error.
[[nodiscard]] std::shared_ptr<const Image> find_image(const std::string& name, const Location& location,
                                                      SceneBuilder& builder, const Warn& warn);

}  // namespace glimt
