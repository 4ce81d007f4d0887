#include <glimt/base/text.h>
#include <glimt/io/find_file.h>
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

std::optional<std::filesystem::path> file_of(const Field& uri, std::string_view noun, const Warn& warn) {
    constexpr std::string_view local_root = "file:///";
    std::string_view text = uri.text();
    if (has_scheme(text, local_root)) text.remove_prefix(local_root.size() - 1);
    if (text.starts_with("//") || text.find("://") != std::string_view::npos) {
        uri.fail("is " + quote(uri.text()) + ", which is not a local file",
                 "download it, and name it by a relative path");
    }

    std::string name = percent_decoded(text);
    if (name.empty() || name.find('\0') != std::string::npos) uri.fail("must be the name of a file");
    // Some exporters do not encode names, and a name may hold what looks like an escape.
    const std::filesystem::path folder = std::filesystem::path(uri.location().file).parent_path();
    if (std::error_code error; !exists(folder / name, error) && exists(folder / text, error)) name = text;
    return find_file(name, uri.location(), noun, warn);
}

}  // namespace glimt::gltf
