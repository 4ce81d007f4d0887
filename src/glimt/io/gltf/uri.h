#pragma once

#include <glimt/io/gltf/field.h>

#include <filesystem>

namespace glimt::gltf {

[[nodiscard]] bool is_data_uri(const Field& uri);

/// The bytes that a data URI holds.
[[nodiscard]] std::string data_of(const Field& uri);

/// The file that any other URI names, as `find_file` finds it. Throws `Error` if it is on a network.
[[nodiscard]] std::optional<std::filesystem::path> file_of(const Field& uri, std::string_view noun, const Warn& warn);

}  // namespace glimt::gltf
