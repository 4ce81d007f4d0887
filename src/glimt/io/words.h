#pragma once

// Lines, words and numbers of the text formats.

#include <glimt/base/error.h>
#include <glimt/base/text.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace glimt::words {

constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v'; }
constexpr bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

constexpr std::string_view trim(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

/// Without the zeros and the DOS end mark that some writers leave at the end of a file.
constexpr std::string_view without_padding(std::string_view text) {
    return text.substr(0, text.find_last_not_of(std::string_view("\0\x1a", 2)) + 1);
}

/// Takes a line off the front of `text`, and gives it without its end, which may be Unix's, Windows' or the old Mac's.
constexpr std::string_view take_line(std::string_view& text) {
    size_t length = 0;
    while (length < text.size() && !is_line_end(text[length])) ++length;
    const std::string_view line = text.substr(0, length);
    text.remove_prefix(length);
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
    return line;
}

/// Takes a word off the front of `line`, with the blanks about it. It is empty at the line's end.
constexpr std::string_view take_word(std::string_view& line) {
    size_t first = 0;
    while (first < line.size() && is_blank(line[first])) ++first;
    size_t end = first;
    while (end < line.size() && !is_blank(line[end])) ++end;
    const std::string_view word = line.substr(first, end - first);
    while (end < line.size() && is_blank(line[end])) ++end;
    line.remove_prefix(end);
    return word;
}

/// Whether `word` is `keyword`, which is in lower case, in any letter case.
constexpr bool is_keyword(std::string_view word, std::string_view keyword) {
    return std::ranges::equal(word, keyword, {}, [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
}

/// Turns no-break spaces, which come with text that is copied from a web page, into plain ones.
[[nodiscard]] std::string with_plain_spaces(std::string text);

/// `to_number` for the spellings that `std::from_chars` does not take.
[[nodiscard]] std::optional<double> to_rare_number(std::string_view word);

/// The value of a word that is a number from end to end, as C, Fortran or Windows print them. It may not be finite.
[[nodiscard]] inline std::optional<double> to_number(std::string_view word) {
    const char* const last = std::to_address(word.end());
    double value = 0;
    const auto [stop, error] = std::from_chars(std::to_address(word.begin()), last, value);
    return error == std::errc{} && stop == last ? value : to_rare_number(word);
}

/// Says why `word` is not a finite number within `magnitude_limit`.
[[nodiscard]] Error bad_number(const Location& location, std::string_view word);

/// For text that holds a zero byte, as UTF-16 does.
[[nodiscard]] Error zero_byte(const Location& location);

/// `suggest` among the keys of a map. If it is empty, the fix is `otherwise`.
[[nodiscard]] std::string suggest_key(std::string_view word, const auto& map, const std::string& otherwise = {}) {
    return map.empty() ? otherwise : suggest(word, names_in(map, [](const auto& entry) { return entry.first; }));
}

}  // namespace glimt::words
