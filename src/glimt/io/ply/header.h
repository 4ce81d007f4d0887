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
    std::string_view name{};
    Type type = Type::Float32;
    /// A list has the type of its length here, and that of its items in `type`.
    std::optional<Type> length{};
    int line = 0;
};

/// A table of `count` rows.
struct Element {
    std::string_view name{};
    size_t count = 0;
    std::vector<Property> properties{};
    int line = 0;
};

/// It points into the bytes that it was parsed from.
struct Header {
    Format format = Format::Text;
    std::vector<Element> elements{};
    std::string_view body{};
    int body_line = 0;
};

/// Throws `Error` for a malformed header, and for counts that the body is too short to hold.
[[nodiscard]] Header parse_header(std::string_view bytes, const std::string& file);

/// Takes white space and a word off the front of `line`. The word is empty at the line's end.
std::string_view take_word(std::string_view& line);

/// Takes a line off the front of `text`, and gives it without its line feed.
std::string_view take_line(std::string_view& text);

}  // namespace glimt::ply
