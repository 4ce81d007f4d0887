#pragma once

#include <glimt/base/error.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace glimt::ply {

enum class Format : uint8_t { Text, LittleEndian, BigEndian };

enum class Type : uint8_t { Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64, Float32, Float64 };

struct Property {
    /// In lower case, as an element's is.
    std::string name{};
    Type type = Type::Float32;
    /// A list has the type of its length here, and that of its items in `type`.
    std::optional<Type> length{};
    int line = 0;
};

/// A table of `count` rows.
struct Element {
    std::string name{};
    size_t count = 0;
    std::vector<Property> properties{};
    int line = 0;
};

/// MeshLab's "comment TextureFile NAME", or "TextureNormalFile".
struct TextureFile {
    std::string name{};
    int line = 0;
};

/// It points into the bytes that it was parsed from.
struct Header {
    Format format = Format::Text;
    std::vector<Element> elements{};
    std::vector<TextureFile> textures{}, normal_maps{};
    std::string_view body{};
    int body_line = 0;
};

/// Throws `Error` for a malformed header, and for counts that the body is too short to hold.
[[nodiscard]] Header parse_header(std::string_view bytes, const std::string& file, const Warn& warn);

}  // namespace glimt::ply
