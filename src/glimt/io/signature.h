#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace glimt {

/// Reads a model or scene file and gives its bytes to `parse`. If that throws an `Error`, and the bytes show that the
/// file is not what its extension says, an `Error` that names the real format is thrown instead.
void parse_file(const std::filesystem::path& path, const std::function<void(std::string)>& parse);

}  // namespace glimt
