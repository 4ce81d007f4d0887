#include <glimt/base/text.h>
#include <glimt/io/ply/header.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace glimt::ply {
namespace {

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
        if (word == types[i].old_name || word == types[i].name) return static_cast<Type>(i);
    }
    throw Error(at, "unknown property type " + quote(word));
}

Format parse_format(std::string_view word, const Location& at) {
    if (word == "ascii") return Format::Text;
    if (word == "binary_little_endian") return Format::LittleEndian;
    if (word == "binary_big_endian") return Format::BigEndian;
    throw Error(at, "unknown format " + quote(word), "use ascii, binary_little_endian or binary_big_endian");
}

Element parse_element(std::string_view line, const Location& at) {
    Element element{.name = take_word(line), .line = at.line};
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
    if (type == "list") {
        property.length = parse_type(take_word(line), at);
        type = take_word(line);
    }
    property.type = parse_type(type, at);
    property.name = take_word(line);
    if (property.name.empty()) throw Error(at, "the property has no name");
    return property;
}

/// Counts decide what is allocated, so they must not be believed beyond the size of the file.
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

}  // namespace

std::string_view take_word(std::string_view& line) {
    const auto is_space = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; };
    const std::string_view::iterator begin = std::ranges::find_if_not(line, is_space);
    const std::string_view::iterator end = std::find_if(begin, line.end(), is_space);
    line = {end, line.end()};
    return {begin, end};
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

Header parse_header(std::string_view bytes, const std::string& file) {
    Location at{file, 1};
    if (bytes.starts_with("ply\rformat")) {
        throw Error(at, "the lines end in a bare carriage return", "save the file with Unix or Windows line ends");
    }
    if (std::string_view first = take_line(bytes); lower_case(take_word(first)) != "ply") {
        throw Error(at, "the file is not PLY: it does not begin with \"ply\"");
    }
    std::optional<Format> format;
    std::vector<Element> elements;
    while (!bytes.empty()) {
        ++at.line;
        std::string_view line = take_line(bytes);
        const std::string_view keyword = take_word(line);
        if (keyword == "format") {
            format = parse_format(take_word(line), at);
        } else if (keyword == "element") {
            elements.push_back(parse_element(line, at));
        } else if (keyword == "property") {
            if (elements.empty()) throw Error(at, "the property belongs to no element");
            elements.back().properties.push_back(parse_property(line, at));
        } else if (keyword == "end_header") {
            if (!format) throw Error(at, "the header has no \"format\" line");
            Header header{*format, std::move(elements), bytes, at.line + 1};
            check_counts(header, file);
            return header;
        } else if (!keyword.empty() && keyword != "comment" && keyword != "obj_info") {
            throw Error(at, "unknown header keyword " + quote(keyword), "begin a remark with \"comment\"");
        }
    }
    throw Error(at, "the file is cut short: it has no \"end_header\"");
}

}  // namespace glimt::ply
