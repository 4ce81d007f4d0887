#include <glimt/base/text.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace glimt {
namespace {

/// Levenshtein's distance, one row at a time.
size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), size_t{0});
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j < row.size(); ++j) {
            const size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)});
            diagonal = std::exchange(row[j], best);
        }
    }
    return row.back();
}

/// More of a name than this helps no reader.
constexpr size_t longest_name = 200;

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

/// The bytes of the first character. 0 if it is a control, or is not well formed (the Unicode Standard, table 3-7).
size_t printable_length(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    const auto length = static_cast<size_t>(std::countl_one(lead));
    if (length == 0) return lead < 0x20 || lead == 0x7f ? 0 : 1;
    if (length == 1 || length > 4 || length > text.size()) return 0;
    uint32_t code = lead & (0x7fU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if (!is_continuation(byte)) return 0;
        code = code << 6 | (static_cast<unsigned char>(byte) & 0x3fU);
    }
    constexpr std::array<uint32_t, 3> least{0xa0, 0x800, 0x10000};  // The controls end at U+009F.
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least[length - 2] || code > 0x10ffff || is_surrogate ? 0 : length;
}

}  // namespace

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const size_t length = printable_length(text);
        result += text.substr(0, length);
        if (length == 0) result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
        text.remove_prefix(std::max<size_t>(length, 1));
    }
    return result;
}

std::string quote(std::string_view text) {
    if (text.size() <= longest_name) return fmt::format("\"{}\"", text);
    size_t end = longest_name;
    while (end > longest_name - 3 && is_continuation(text[end])) --end;
    return fmt::format("\"{}...\"", text.substr(0, end));
}

std::string short_list(std::span<const std::string> items, std::string_view separator, size_t most) {
    std::string list;
    for (size_t i = 0; i < std::min(items.size(), most); ++i) {
        if (i > 0) list += separator;
        list += i + 1 == most && items.size() > most ? fmt::format("and {} more", items.size() - i) : items[i];
    }
    return list;
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return result;
}

std::optional<std::string> nearest_word(std::string_view word, std::span<const std::string> candidates) {
    if (candidates.empty()) return std::nullopt;
    const auto folded = [](std::string_view name) { return lower_case(name.substr(0, longest_name)); };
    const std::string wanted = folded(word);
    return std::ranges::min(candidates, {},
                            [&](const std::string& known) { return edit_distance(wanted, folded(known)); });
}

}  // namespace glimt
