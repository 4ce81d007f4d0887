#include <cli/files/destination.h>
#include <glimt/base/files.h>

#include <fmt/core.h>

namespace glimt::cli {
namespace {

/// A name from a scene must not lead to another folder. Escapes as in URLs keep different names apart.
std::string as_file_name(const std::string& name) {
    std::string result;
    for (const char letter : name) {
        const auto code = static_cast<unsigned char>(letter);
        const bool is_plain = code >= ' ' && std::string_view("/\\%\x7f").find(letter) == std::string_view::npos &&
                              (letter != '.' || !result.empty());
        result += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", code);
    }
    return result.empty() ? "%" : result;
}

}  // namespace

std::filesystem::path default_output(const Arguments& arguments, const Scene& scene) {
    std::filesystem::path path = scene.output_name.empty()
                                     ? without_gz(arguments.input).filename().replace_extension(".png")
                                     : std::filesystem::path(scene.output_name);
    if (const auto& shard = arguments.shard) path.replace_extension(fmt::format(".{}.shard", shard->number));
    return path;
}

std::filesystem::path with_tag(std::filesystem::path path, const std::string& tag, int number) {
    return path.replace_extension(
        fmt::format(".{}{}{}", tag, number > 1 ? std::to_string(number) : "", path.extension().string()));
}

std::filesystem::path named_for(const BatchItem& item, std::filesystem::path pattern, const Arguments& arguments) {
    constexpr std::string_view camera_mark = "{camera}";
    if (pattern.empty()) return pattern;
    if (arguments.all_cameras && pattern.string().find(camera_mark) == std::string::npos) {
        pattern = with_tag(pattern, std::string(camera_mark));
    }
    if (item.frame && pattern.filename().string().find('#') == std::string::npos) pattern = with_tag(pattern, "####");
    std::string name = pattern.string();
    if (item.frame) {
        const size_t end = name.rfind('#') + 1, digits = end - (name.find_last_not_of('#', end - 1) + 1);
        name.replace(end - digits, digits, fmt::format("{:0{}}", *item.frame, digits));
    }
    if (const size_t at = name.find(camera_mark); item.camera && at != std::string::npos) {
        name.replace(at, camera_mark.size(), as_file_name(*item.camera));
    }
    return name;
}

}  // namespace glimt::cli
