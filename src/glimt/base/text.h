#pragma once

#include <glimt/base/error.h>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace glimt {

/// `text` without UTF-8's byte order mark. Throws `Error` at `at` if it has UTF-16's.
[[nodiscard]] std::string_view without_bom(std::string_view text, const Location& at);

/// A name in UTF-8. One that is not valid UTF-8 is read as Latin-1, which Windows' exporters often write.
[[nodiscard]] std::string to_utf8(std::string_view name);

/// `text` with its control characters, and bytes that are not UTF-8, escaped. A name from a file cannot then drive a
/// terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// `text` in double quotes for a message, cut short if it is long.
[[nodiscard]] std::string quote(std::string_view text);

/// The items with `separator` between them. If there are more than `most`, the last place says how many are left out.
[[nodiscard]] std::string short_list(std::span<const std::string> items, std::string_view separator, size_t most);

/// `text` with its ASCII letters in lower case.
[[nodiscard]] std::string lower_case(std::string_view text);

/// A file's name in UTF-8, case-folded and composed (NFC), so that its spellings on other systems are equal.
[[nodiscard]] std::string case_folded(std::string_view name);

/// Of the candidates that are like `word`, the one that the fewest edits turn it into; the first of equals. Two words
/// are alike if they differ in at most a third of their letters, or if one begins or ends with the other.
[[nodiscard]] std::optional<std::string> nearest_word(std::string_view word, std::span<const std::string> candidates);

/// A fix for the unknown `word`: the nearest of `known` if there is one, and a list of them unless that would be long.
[[nodiscard]] std::string suggest(std::string_view word, const std::vector<std::string>& known);

/// `name_of` each of `things`, which is a function or a member.
[[nodiscard]] std::vector<std::string> names_in(const auto& things, auto name_of) {
    std::vector<std::string> names;
    names.reserve(things.size());
    for (const auto& thing : things) names.emplace_back(std::invoke(name_of, thing));
    return names;
}

}  // namespace glimt
