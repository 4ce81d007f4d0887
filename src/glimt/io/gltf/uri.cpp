#include <glimt/base/text.h>
#include <glimt/io/gltf/uri.h>

#include <charconv>

namespace glimt::gltf {
namespace {

/// A % that begins no escape stands for itself.
std::string percent_decoded(std::string_view text) {
    std::string bytes;
    for (size_t i = 0; i < text.size(); ++i) {
        const std::string_view digits = text.substr(i + 1, 2);
        uint8_t byte = 0;
        const bool is_escape =
            text[i] == '%' &&
            std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() == 2;
        bytes += is_escape ? static_cast<char>(byte) : text[i];
        if (is_escape) i += 2;
    }
    return bytes;
}

/// Of both alphabets of RFC 4648; -1 for any other character.
constexpr std::array<int8_t, 256> base64_digits = [] {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int8_t, 256> digits{};
    digits.fill(-1);
    for (size_t i = 0; i < alphabet.size(); ++i) digits[static_cast<uint8_t>(alphabet[i])] = static_cast<int8_t>(i);
    digits['-'] = digits['+'];
    digits['_'] = digits['/'];
    return digits;
}();

std::string base64_decoded(std::string_view text, const Field& uri) {
    std::string bytes;
    bytes.reserve(text.size() / 4 * 3 + 2);
    uint32_t bits = 0;
    int bit_count = 0;
    for (const char character : text) {
        const int8_t digit = base64_digits[static_cast<uint8_t>(character)];
        if (digit < 0) {
            if (std::string_view("= \t\r\n").find(character) != std::string_view::npos) continue;
            uri.fail("is not base64: it holds " + quote({&character, 1}));
        }
        bits = bits << 6 | static_cast<uint8_t>(digit);
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        bytes += static_cast<char>(bits >> bit_count);
    }
    return bytes;
}

bool has_scheme(std::string_view uri, std::string_view scheme) {
    return lower_case(uri.substr(0, scheme.size())) == scheme;
}

/// Nothing if it is on a network, or cannot be a name.
std::optional<std::string> file_name_of(std::string_view uri, const Location& at) {
    constexpr std::string_view local_root = "file:///";
    if (has_scheme(uri, local_root)) uri.remove_prefix(local_root.size() - 1);
    if (uri.starts_with("//") || uri.find("://") != std::string_view::npos) return std::nullopt;
    const std::string name = percent_decoded(uri);
    if (name.empty() || name.find('\0') != std::string::npos) return std::nullopt;
    // Some exporters do not encode names, and a name may hold what looks like an escape.
    const std::filesystem::path folder = std::filesystem::path(at.file).parent_path();
    std::error_code error;
    return !exists(folder / name, error) && exists(folder / uri, error) ? std::string(uri) : name;
}

void mention_files_in(const json::Node& node, const Document& document, ModelFiles& files) {
    if (const auto* items = std::get_if<std::vector<json::Node>>(&node.data)) {
        for (const json::Node& item : *items) mention_files_in(item, document, files);
    }
    const auto* members = std::get_if<std::vector<json::Member>>(&node.data);
    if (members == nullptr) return;
    for (const json::Member& member : *members) {
        mention_files_in(member.value, document, files);
        const auto* uri = std::get_if<std::string>(&member.value.data);
        if (member.key != "uri" || uri == nullptr || has_scheme(*uri, "data:")) continue;
        const Location at{document.file, document.has_lines ? member.value.line : 0};
        if (const std::optional<std::string> name = file_name_of(*uri, at)) files.mention(*name, at);
    }
}

}  // namespace

bool is_data_uri(const Field& uri) { return has_scheme(uri.text(), "data:"); }

std::string data_of(const Field& uri) {
    const std::string_view text = uri.text();
    const size_t comma = text.find(',');
    if (comma == std::string_view::npos) uri.fail("is a data URI with no comma before its data");
    const std::string_view data = text.substr(comma + 1);
    if (!lower_case(text.substr(0, comma)).ends_with(";base64")) return percent_decoded(data);
    return data.find('%') == std::string_view::npos ? base64_decoded(data, uri)
                                                    : base64_decoded(percent_decoded(data), uri);
}

FoundFile file_of(const Field& uri, std::string_view noun, ModelFiles& files) {
    const Location at = uri.location();
    if (const std::optional<std::string> name = file_name_of(uri.text(), at)) return files.find(*name, at, noun);
    return {.failure = Message{at, uri.path() + " is " + quote(uri.text()) + ", which is not a local file",
                               "download it, and name it by a relative path"}};
}

void mention_files(const Document& document, ModelFiles& files) { mention_files_in(document.root, document, files); }

}  // namespace glimt::gltf
