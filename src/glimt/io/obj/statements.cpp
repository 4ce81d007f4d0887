#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/io/obj/statements.h>
#include <glimt/io/scene_builder.h>

#include <fmt/core.h>

#include <charconv>
#include <utility>

namespace glimt::obj {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v'; }

std::string_view trim(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

/// A trimmed line without the comment that opens it, or that a '#' on its own begins.
std::string_view without_comment(std::string_view line) {
    for (size_t at = line.find('#'); at != std::string_view::npos; at = line.find('#', at + 1)) {
        if (at == 0 || (is_blank(line[at - 1]) && (at + 1 == line.size() || is_blank(line[at + 1])))) {
            return trim(line.substr(0, at));
        }
    }
    return line;
}

}  // namespace

std::optional<double> to_number(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    const char* const first = std::to_address(word.begin());
    const char* const last = std::to_address(word.end());
    double value = 0;
    const auto [stop, error] = std::from_chars(first, last, value);
    return error == std::errc{} && stop == last ? std::optional(value) : std::nullopt;
}

std::string_view take_word(std::string_view& text) {
    text = trim(text);
    size_t length = 0;
    while (length < text.size() && !is_blank(text[length])) ++length;
    const std::string_view word = text.substr(0, length);
    text = trim(text.substr(length));
    return word;
}

Statements::Statements(const std::filesystem::path& path)
    : file_(path.string()), text_(read_text_file(path)), unread_(text_) {}

std::string_view Statements::take_line() {
    ++lines_taken_;
    size_t length = 0;
    for (; length < unread_.size() && unread_[length] != '\n' && unread_[length] != '\r'; ++length) {
        if (unread_[length] == '\0') fail("the file holds a zero byte, so it is not text", "save it as UTF-8");
    }
    const std::string_view line = unread_.substr(0, length);
    unread_.remove_prefix(length);
    if (unread_.starts_with('\r')) unread_.remove_prefix(1);
    if (unread_.starts_with('\n')) unread_.remove_prefix(1);
    return without_comment(trim(line));
}

bool Statements::next() {
    words_.clear();
    while (words_.empty() && !unread_.empty()) {
        line_ = lines_taken_ + 1;
        statement_ = take_line();
        while (statement_.ends_with('\\')) {
            statement_.back() = ' ';
            statement_ += take_line();
        }
        std::string_view rest = trim(std::string_view(statement_).substr(0, statement_.find('#')));
        while (!rest.empty()) words_.push_back(take_word(rest));
    }
    if (words_.empty()) return false;
    keyword_ = lower_case(words_.front());
    return true;
}

void Statements::fail(std::string cause, std::string fix) const {
    throw Error(location(), std::move(cause), std::move(fix));
}

std::string_view Statements::name() const {
    std::string_view rest = statement_;
    take_word(rest);
    return rest;
}

std::string_view Statements::checked_number(std::string_view word) const {
    const std::optional<double> value = to_number(word);
    if (!value && word.find(',') != std::string_view::npos) {
        fail(fmt::format("the number {} has a comma", quote(word)), "write decimal points, and blanks between numbers");
    }
    if (!value || !std::isfinite(*value)) fail(quote(word) + " is not a finite number");
    if (abs(*value) > magnitude_limit) fail(fmt::format("{} is beyond the limit of {}", quote(word), magnitude_limit));
    // tinyobjloader multiplies the digits by a power, and either may overflow on its own, as in 0e999.
    constexpr size_t length_limit = 200;
    if (word.size() > length_limit) fail(fmt::format("a number is longer than the limit of {} digits", length_limit));
    return *value == 0 ? "0" : word;
}

}  // namespace glimt::obj
