#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace glimt {

/// The file's extension in lower case, with its dot.
[[nodiscard]] std::string extension_of(const std::filesystem::path& path);

/// The name that `gunzip` would give the file.
[[nodiscard]] std::filesystem::path without_gz(const std::filesystem::path& path);

enum class IfEmpty : bool { Refuse, Accept };

/// The bytes of a regular file, unpacked if it is a gzipped `.gz`. Throws `Error` with the system's reason, and for a
/// Git LFS pointer.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, IfEmpty if_empty = IfEmpty::Refuse);

/// The same for a file that begins with UTF-8 text, which is unpacked whatever its name, and loses its byte order mark.
/// Throws `Error` for UTF-16.
[[nodiscard]] std::string read_text_file(const std::filesystem::path& path, IfEmpty if_empty = IfEmpty::Refuse);

/// Throws the `Error` that `write_file` would, without touching `path`.
void check_writable(const std::filesystem::path& path);

/// Writes to a temporary name and renames it, so that a failure leaves an existing file as it was. It writes through
/// symbolic links, keeps the file's permissions, and refuses devices.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// The same for contents in pieces.
void write_file(const std::filesystem::path& path, std::span<const std::string_view> pieces);

/// Removes the temporary files that killed writers of `path` have left. None may be writing it now.
void remove_leftovers(const std::filesystem::path& path);

}  // namespace glimt
