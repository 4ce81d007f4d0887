#include <glimt/base/text.h>

#include <fmt/core.h>
#include <unicase.h>
#include <uniconv.h>
#include <unistr.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <numeric>
#include <system_error>
#include <vector>

namespace glimt {
namespace {

/// The optimal string alignment distance: Levenshtein's, with a swap of neighbours as one edit.
size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> before(b.size() + 1), last(b.size() + 1), row(b.size() + 1);
    std::iota(row.begin(), row.end(), size_t{0});
    for (size_t i = 1; i <= a.size(); ++i) {
        before.swap(last);
        last.swap(row);
        row[0] = i;
        for (size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], before[j - 2] + 1);
        }
    }
    return row.back();
}

bool is_affix(std::string_view part, std::string_view whole) {
    constexpr size_t shortest = 3;
    return part.size() >= shortest && (whole.starts_with(part) || whole.ends_with(part));
}

/// Messages and suggestions use no more of a name than this.
constexpr size_t longest_name = 200;

const uint8_t* utf8_units(std::string_view text) { return reinterpret_cast<const uint8_t*>(text.data()); }

}  // namespace

std::string_view without_bom(std::string_view text, const Location& at) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        throw Error(at, "the file is UTF-16", "save it as UTF-8");
    }
    return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

std::string to_utf8(std::string_view name) {
    const std::string text = std::string(name) + '\0';  // Or a last Latin-1 letter is dropped as cut-off UTF-8.
    size_t size = 0;
    const std::unique_ptr<uint8_t, decltype(&std::free)> converted(
        u8_conv_from_encoding("autodetect_utf8", iconveh_error, text.data(), text.size(), nullptr, nullptr, &size),
        std::free);
    if (!converted) throw std::system_error(errno, std::generic_category(), "cannot convert a name to UTF-8");
    return {converted.get(), converted.get() + size - 1};
}

std::string case_folded(std::string_view name) {
    const std::string text = to_utf8(name);
    size_t size = 0;
    const std::unique_ptr<uint8_t, decltype(&std::free)> folded(
        u8_casefold(utf8_units(text), text.size(), nullptr, UNINORM_NFC, nullptr, &size), &std::free);
    if (!folded) throw std::bad_alloc();
    return {reinterpret_cast<const char*>(folded.get()), size};
}

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        ucs4_t code = 0;
        const int length = u8_mbtoucr(&code, utf8_units(text), text.size());
        const bool is_shown = length > 0 && code >= 0x20 && (code < 0x7f || code >= 0xa0);
        result += is_shown ? text.substr(0, length) : fmt::format("\\x{:02x}", utf8_units(text)[0]);
        text.remove_prefix(is_shown ? length : 1);
    }
    return result;
}

std::string quote(std::string_view text) {
    if (text.size() <= longest_name) return fmt::format("\"{}\"", text);
    size_t end = longest_name;
    while (end > longest_name - 3 && (text[end] & 0xc0) == 0x80) --end;  // Not within a character.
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
    const auto folded = [](std::string_view name) {
        if (name.starts_with("--")) name.remove_prefix(2);  // All flags have these in common.
        return lower_case(name.substr(0, longest_name));
    };
    const std::string wanted = folded(word);
    std::optional<std::string> nearest;
    size_t least = SIZE_MAX;
    for (const std::string& candidate : candidates) {
        const std::string known = folded(candidate);
        const size_t edits = edit_distance(wanted, known);
        const bool is_alike =
            3 * edits <= std::max(wanted.size(), known.size()) || is_affix(wanted, known) || is_affix(known, wanted);
        if (!is_alike || edits >= least) continue;
        least = edits;
        nearest = candidate;
    }
    return nearest;
}

std::string suggest(std::string_view word, const std::vector<std::string>& known) {
    constexpr size_t few = 16, most_listed = 32;
    if (known.empty()) return {};
    const std::optional<std::string> nearest = nearest_word(word, known);
    const std::string list = short_list(known, ", ", most_listed);
    if (!nearest) return "known here: " + list;
    const std::string guess = fmt::format("did you mean {}?", quote(*nearest));
    return known.size() == 1 || known.size() > few ? guess : guess + " Known here: " + list;
}

}  // namespace glimt
