#include <glimt/base/text.h>
#include <glimt/io/gltf/uri.h>

extern "C" {
#include <b64/cdecode.h>
}
#include <uriparser/Uri.h>

#include <climits>
#include <cstring>

namespace glimt::gltf {
namespace {

/// A % that begins no escape stands for itself.
std::string percent_decoded(std::string_view text) {
    std::string bytes(text);
    if (text.find('%') != std::string_view::npos) bytes.resize(uriUnescapeInPlaceA(bytes.data()) - bytes.data());
    return bytes;
}

/// In either alphabet of RFC 4648.
std::string base64_decoded(std::string text, const Field& uri) {
    // libb64 skips any other character without a word.
    const size_t valid =
        std::strspn(text.c_str(), "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_= \t\r\n");
    if (valid < text.size()) uri.fail("is not base64: it holds " + quote(text.substr(valid, 1)));
    if (text.size() > INT_MAX) uri.fail("is a data URI of over 2 GB", "export the model as .glb");
    for (size_t i = std::strcspn(text.c_str(), "-_"); i < text.size(); i += std::strcspn(&text[i], "-_")) {
        text[i] = text[i] == '-' ? '+' : '/';
    }
    std::string bytes(text.size() / 4 * 3 + 3, '\0');
    base64_decodestate state{};
    base64_init_decodestate(&state);
    bytes.resize(base64_decode_block(text.data(), static_cast<int>(text.size()), bytes.data(), &state));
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
    if (name.empty() || name.find('\0') != std::string::npos || uri.find('\0') != std::string::npos)
        return std::nullopt;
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
    std::string data = percent_decoded(text.substr(comma + 1));
    if (!lower_case(text.substr(0, comma)).ends_with(";base64")) return data;
    return base64_decoded(std::move(data), uri);
}

FoundFile file_of(const Field& uri, std::string_view noun, ModelFiles& files) {
    const Location at = uri.location();
    if (const std::optional<std::string> name = file_name_of(uri.text(), at)) return files.find(*name, at, noun);
    return {.failure = Message{at, uri.path() + " is " + quote(uri.text()) + ", which is not a local file",
                               "download it, and name it by a relative path"}};
}

void mention_files(const Document& document, ModelFiles& files) { mention_files_in(document.root, document, files); }

}  // namespace glimt::gltf
