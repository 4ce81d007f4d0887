#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/io/ply/header.h>
#include <glimt/io/words.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace glimt::ply {
namespace {

using words::is_keyword;
using words::take_word;

struct TypeFacts {
    std::string_view old_name, name;
    size_t size;
};

/// In the order of `Type`. The 64-bit integers are not in the specification, but NumPy's users write them.
constexpr std::array<TypeFacts, 10> types{{{"char", "int8", 1},
                                           {"uchar", "uint8", 1},
                                           {"short", "int16", 2},
                                           {"ushort", "uint16", 2},
                                           {"int", "int32", 4},
                                           {"uint", "uint32", 4},
                                           {"int64", "int64", 8},
                                           {"uint64", "uint64", 8},
                                           {"float", "float32", 4},
                                           {"double", "float64", 8}}};

Type parse_type(std::string_view word, const Location& at) {
    for (size_t i = 0; i < types.size(); ++i) {
        if (is_keyword(word, types[i].old_name) || is_keyword(word, types[i].name)) return static_cast<Type>(i);
    }
    throw Error(at, "unknown property type " + quote(word));
}

Format parse_format(std::string_view word, const Location& at) {
    if (is_keyword(word, "ascii")) return Format::Text;
    if (is_keyword(word, "binary_little_endian")) return Format::LittleEndian;
    if (is_keyword(word, "binary_big_endian")) return Format::BigEndian;
    throw Error(at, "unknown format " + quote(word), "use ascii, binary_little_endian or binary_big_endian");
}

Element parse_element(std::string_view line, const Location& at) {
    Element element{.name = lower_case(take_word(line)), .line = at.line};
    const std::string_view count = take_word(line);
    const auto [end, error] = std::from_chars(count.data(), count.data() + count.size(), element.count);
    if (error != std::errc{} || end != count.data() + count.size()) {
        throw Error(at, fmt::format("expected the count of element {}, not {}", quote(element.name), quote(count)));
    }
    return element;
}

Property parse_property(std::string_view line, const Location& at) {
    Property property{.line = at.line};
    std::string_view type = take_word(line);
    if (is_keyword(type, "list")) {
        property.length = parse_type(take_word(line), at);
        type = take_word(line);
    }
    property.type = parse_type(type, at);
    property.name = lower_case(take_word(line));
    if (property.name.empty()) throw Error(at, "the property has no name");
    return property;
}

/// Checks the counts against the file's size, before memory is allocated for them.
void check_counts(const Header& header, const std::string& file) {
    size_t left = header.body.size() + (header.format == Format::Text ? 1 : 0);  // The last line need not be ended.
    for (const Element& element : header.elements) {
        size_t least_row = 0;
        for (const Property& property : element.properties) {
            const auto first = static_cast<size_t>(property.length.value_or(property.type));
            least_row += header.format == Format::Text ? 2 : types[first].size;
        }
        if (least_row > 0 && element.count > left / least_row) {
            throw Error({file, element.line}, fmt::format("the file is cut short: it cannot hold {} of element {}",
                                                          element.count, quote(element.name)));
        }
        left -= least_row * element.count;
    }
}

/// Takes the lines up to and with "ply" off the front of `bytes`, and gives the last byte of that one's line end.
char take_magic(std::string_view& bytes, Location& at) {
    const std::string_view whole = bytes;
    std::string_view line;
    for (; line.empty() && !bytes.empty(); ++at.line) line = words::trim(words::take_line(bytes));
    if (bytes.empty() && std::string_view("ply").starts_with(line)) throw Error(at, "the file is cut short");
    if (!is_keyword(take_word(line), "ply")) throw Error(at, "the file is not PLY: it does not begin with \"ply\"");
    return bytes.starts_with("\r\n") ? '\n' : whole[whole.size() - bytes.size() - 1];
}

/// MeshLab puts the PLY file's name, without its extension, in place of "<this>" in any letter case.
TextureFile texture_file(std::string_view text, const Location& at) {
    constexpr std::string_view mark = "<this>";
    const std::string name = to_utf8(words::trim(text)), lower = lower_case(name);
    const std::filesystem::path file = without_gz(at.file).filename();
    const std::string own = (extension_of(file) == ".ply" ? file.stem() : file).string();
    std::string expanded;
    size_t done = 0;
    for (size_t next = lower.find(mark); next != std::string::npos; next = lower.find(mark, done)) {
        expanded += name.substr(done, next - done) + own;
        done = next + mark.size();
    }
    return {expanded + name.substr(done), at.line};
}

/// Whether the line is one of those that a header may hold.
bool add_to_header(std::string_view keyword, std::string_view line, const Location& at, Header& header) {
    if (keyword == "element") {
        header.elements.push_back(parse_element(line, at));
    } else if (keyword == "property") {
        if (header.elements.empty()) throw Error(at, "the property belongs to no element");
        header.elements.back().properties.push_back(parse_property(line, at));
    } else if (keyword == "comment" || keyword == "obj_info") {
        const std::string_view subject = take_word(line);
        if (is_keyword(subject, "texturefile")) header.textures.push_back(texture_file(line, at));
        if (is_keyword(subject, "texturenormalfile")) header.normal_maps.push_back(texture_file(line, at));
    } else {
        return keyword.empty();
    }
    return true;
}

}  // namespace

Header parse_header(std::string_view bytes, const std::string& file, const Warn& warn) {
    Location at{file};
    // Binary rows may begin with a line feed, so the first line decides whether one belongs to a line's end.
    const char line_end = take_magic(bytes, at);
    Header header;
    std::optional<Format> format;
    std::optional<Message> stray;
    while (true) {
        ++at.line;
        std::string_view ended = bytes.substr(0, bytes.find(line_end));
        bytes.remove_prefix(std::min(ended.size() + 1, bytes.size()));
        std::string_view line = words::take_line(ended);
        const std::string_view word = take_word(line);
        const std::string keyword = lower_case(word);
        if (keyword == "end_header") break;
        if (bytes.empty()) throw Error(at, "the file is cut short: it has no \"end_header\"");
        if (keyword == "format") {
            format = parse_format(take_word(line), at);
        } else if (!add_to_header(keyword, line, at, header) && !stray) {
            stray = {at, "unknown header keyword " + quote(word), "begin a remark with \"comment\""};
        }
    }
    if (!format) throw Error(at, "the header has no \"format\" line");
    header.format = *format;
    header.body = bytes;
    header.body_line = at.line + 1;
    check_counts(header, file);
    if (stray) warn(*stray);
    return header;
}

}  // namespace glimt::ply
