#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace glimt {

/// `text` with its control characters, and bytes that are not UTF-8, escaped. A name from a file cannot then drive a
/// terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// `text` in double quotes for a message, cut short if it is long.
[[nodiscard]] std::string quote(std::string_view text);

/// The items with `separator` between them. If there are more than `most`, the last place says how many are left out.
[[nodiscard]] std::string short_list(std::span<const std::string> items, std::string_view separator, size_t most);

/// `text` with its ASCII letters in lower case.
[[nodiscard]] std::string lower_case(std::string_view text);

/// The candidate that the fewest edits turn `word` into; the first of equals. Nothing if there are no candidates.
[[nodiscard]] std::optional<std::string> nearest_word(std::string_view word, std::span<const std::string> candidates);

}  // namespace glimt
