#pragma once

#include <optional>
#include <string_view>

namespace glimt {

/// What a file's bytes show it to be.
struct FileKind {
    /// As in "the file is a zip archive".
    std::string_view name{};
    /// Empty unless it is a model that can be read.
    std::string_view extension{};
    std::string_view fix{};
    /// One reader takes both kinds of glTF, and knows best what is wrong with other JSON.
    bool may_be_gltf = false;
};

[[nodiscard]] std::optional<FileKind> identify_file(std::string_view bytes);

}  // namespace glimt
