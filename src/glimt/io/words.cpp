#include <glimt/base/text.h>
#include <glimt/io/scene_builder.h>
#include <glimt/io/words.h>

#include <fmt/core.h>

namespace glimt::words {

std::string with_plain_spaces(std::string text) {
    constexpr std::string_view no_break = "\xc2\xa0";
    size_t kept = text.find(no_break);
    if (kept == std::string::npos) return text;
    for (size_t at = kept; at < text.size(); ++at) {
        const bool is_space = std::string_view(text).substr(at).starts_with(no_break);
        text[kept++] = is_space ? ' ' : text[at];
        if (is_space) ++at;
    }
    text.resize(kept);
    return text;
}

std::optional<double> to_rare_number(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    std::string text = lower_case(word);
    for (const char* lost : {"1.#qnan", "1.#snan", "1.#ind", "1.#inf"}) {
        if (text.find(lost) != std::string::npos) return std::numeric_limits<double>::quiet_NaN();
    }
    std::ranges::replace(text, 'd', 'e');
    const char* const last = std::to_address(text.end());
    double value = 0;
    const auto [stop, error] = std::from_chars(text.data(), last, value);
    if (error == std::errc::invalid_argument || stop != last) return std::nullopt;
    if (error == std::errc{}) return value;
    return text.find("e-") != std::string::npos ? 0 : infinity<double>;
}

Error bad_number(const Location& location, std::string_view word) {
    const std::optional<double> value = to_number(word);
    if (!value && word.find(',') != std::string_view::npos) {
        return {location, fmt::format("the number {} has a comma", quote(word)),
                "write decimal points, and blanks between numbers"};
    }
    if (!value || !std::isfinite(*value)) return {location, quote(word) + " is not a finite number"};
    return {location, fmt::format("{} is beyond the limit of {}", quote(word), magnitude_limit)};
}

Error zero_byte(const Location& location) {
    return {location, "the file holds a zero byte, so it is UTF-16 or is not text", "save it as UTF-8"};
}

}  // namespace glimt::words
