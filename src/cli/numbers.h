#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace glimt::cli {

/// A decimal number as C or Python prints it, in any locale, with "inf" and "nan". Empty if `text` is anything else.
inline std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace glimt::cli
