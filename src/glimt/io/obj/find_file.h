#pragma once

#include <glimt/io/obj/contents.h>

#include <filesystem>
#include <optional>

namespace glimt::obj {

/// The file that an OBJ or MTL file names, perhaps as Windows would: with backslashes, in another letter case, or in
/// a folder of its author's. If there is none, warns where the `noun` was looked for.
[[nodiscard]] std::optional<std::filesystem::path> find_file(const Mention& mention, std::string_view noun,
                                                             const Warn& warn);

}  // namespace glimt::obj
