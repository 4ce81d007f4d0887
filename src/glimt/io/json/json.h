#pragma once

#include <glimt/base/error.h>
#include <glimt/io/json/outline.h>
#include <glimt/io/json/tree.h>

#include <filesystem>
#include <string_view>

namespace glimt {

/// Reads the text of a scene file (docs/scene-file.md). Messages name `file`, and paths are relative to its folder.
[[nodiscard]] Scene parse_scene(std::string_view json, const std::filesystem::path& file, const Warn& warn,
                                json::Outline* outline = nullptr);

/// The same for its tree. An outline is filled in for whoever will move the objects.
[[nodiscard]] Scene read_scene(const json::Document& document, const Warn& warn, json::Outline* outline = nullptr);

}  // namespace glimt
