#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace glimt {

/// The file's extension in lower case, with its dot.
[[nodiscard]] std::string extension_of(const std::filesystem::path& path);

/// The bytes of a regular file. Throws `Error` with the system's reason.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// A UTF-8 text file without its byte order mark. Throws `Error` for UTF-16.
[[nodiscard]] std::string read_text_file(const std::filesystem::path& path);

/// Throws the `Error` that `write_file` would, without touching `path`.
void check_writable(const std::filesystem::path& path);

/// Writes to a temporary name and renames it, so that a failure leaves an existing file as it was.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace glimt
