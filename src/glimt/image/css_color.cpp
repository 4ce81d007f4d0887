#include <glimt/base/text.h>
#include <glimt/image/css_color.h>
#include <glimt/image/srgb.h>

#include <charconv>
#include <map>

namespace glimt {

std::optional<Rgb<float>> parse_css_color(std::string_view text) {
    static const std::map<std::string, std::string_view> names{
        {"white", "#fff"}, {"silver", "#c0c0c0"}, {"grey", "#808080"},  {"gray", "#808080"}, {"black", "#000"},
        {"red", "#f00"},   {"yellow", "#ff0"},    {"green", "#008000"}, {"lime", "#0f0"},    {"blue", "#00f"}};
    if (const auto named = names.find(lower_case(text)); named != names.end()) text = named->second;
    const bool is_marked = text.starts_with('#');
    text.remove_prefix(is_marked ? 1 : 0);
    if (text.size() != 6 && !(is_marked && text.size() == 3)) return std::nullopt;
    uint32_t code = 0;
    if (std::from_chars(text.begin(), text.end(), code, 16).ptr != text.end()) return std::nullopt;
    const uint32_t levels = text.size() == 3 ? 16 : 256;
    const auto decode = [&](uint32_t digits) { return srgb_decode((digits % levels) / (levels - 1.0)); };
    return cast<float>(Rgb<double>{decode(code / levels / levels), decode(code / levels), decode(code)});
}

}  // namespace glimt
