#pragma once

#include <glimt/io/gltf/field.h>

#include <filesystem>

namespace glimt::gltf {

/// What a .gltf or .glb file holds itself.
struct Container {
    Document document{};
    size_t file_size = 0;
    /// A .glb file's binary chunk.
    std::string binary{};
};

/// Throws `Error` unless it is glTF 2 and every extension that it requires is known.
[[nodiscard]] Container read_container(const std::filesystem::path& path, std::string bytes, const Warn& warn);

}  // namespace glimt::gltf
