#include <glimt/io/obj/statements.h>
#include <glimt/io/scene_builder.h>
#include <glimt/io/words.h>

#include <array>
#include <utility>

namespace glimt::obj {
namespace {

using words::is_blank;
using words::trim;

constexpr size_t nowhere = std::string_view::npos;

/// A trimmed line without the comment that opens it, or that a '#' on its own begins.
std::string_view without_comment(std::string_view line) {
    for (size_t at = line.find('#'); at != nowhere; at = line.find('#', at + 1)) {
        if (at == 0 || (is_blank(line[at - 1]) && (at + 1 == line.size() || is_blank(line[at + 1])))) {
            return trim(line.substr(0, at));
        }
    }
    return line;
}

/// Among numbers any '#' begins a comment, but for that in Windows' "1.#QNAN".
std::string_view before_any_comment(std::string_view line) {
    size_t at = line.find('#');
    while (at != nowhere && line.substr(0, at).ends_with("1.")) at = line.find('#', at + 1);
    return line.substr(0, at);
}

/// Whether `word` is at most 15 digits, with a sign and with at most 7 more after a point. Nearly all numbers are.
bool is_plain_number(std::string_view word) {
    size_t at = word.starts_with('-') ? 1 : 0;
    const auto count_digits = [&] {
        const size_t first = at;
        while (at < word.size() && word[at] >= '0' && word[at] <= '9') ++at;
        return at - first;
    };
    if (const size_t whole = count_digits(); whole == 0 || whole > 15) return false;
    if (at == word.size()) return true;
    if (word[at] != '.') return false;
    ++at;
    return count_digits() <= 7 && at == word.size();
}

}  // namespace

std::string_view Statements::take_line() {
    const size_t left = unread_.size();
    const std::string_view line = words::take_line(unread_);
    if (line.find('\0') != nowhere) throw words::zero_byte(location());
    is_unfinished_ = line.size() == left;
    if (!is_unfinished_) ++lines_ended_;
    return without_comment(trim(line));
}

bool Statements::next() {
    words_.clear();
    while (words_.empty() && !unread_.empty()) {
        line_ = lines_ended_ + 1;
        statement_ = take_line();
        if (statement_.ends_with('\\')) {
            for (joined_ = statement_; joined_.ends_with('\\'); joined_ += take_line()) joined_.back() = ' ';
            statement_ = trim(joined_);
        }
        for (std::string_view rest = before_any_comment(statement_); !rest.empty();)
            words_.push_back(words::take_word(rest));
    }
    return !words_.empty();
}

void Statements::fail(std::string cause, std::string fix) const {
    throw Error(location(), std::move(cause), std::move(fix));
}

void Statements::fail_as_incomplete(const std::string& cause, std::string fix) const {
    fail(is_unfinished_ ? cause + "; the file ends there, so it seems to be cut short" : cause, std::move(fix));
}

std::string_view Statements::name() const {
    std::string_view rest = statement_;
    words::take_word(rest);
    return rest;
}

double Statements::number(std::string_view word) const {
    const std::optional<double> value = words::to_number(word);
    if (value && abs(*value) <= magnitude_limit) return *value;
    const Error error = words::bad_number(location(), word);
    if (!value && words::to_number(std::string(word) + '0')) fail_as_incomplete(error.message().cause);
    throw Error(error.message());
}

void Statements::append_number(std::string_view word, std::string& line) const {
    line += ' ';
    if (is_plain_number(word)) {
        line += word;
        return;
    }
    // tinyobjloader calls pow for each decimal after the seventh, and overflows on the likes of 0e999. Whole digits
    // with an exponent are safe.
    const double value = number(word);
    std::array<char, 32> buffer{};
    char* const first = buffer.data();
    char* const last =
        std::to_chars(first, first + buffer.size(), abs(value) < 1e-50 ? 0 : value, std::chars_format::scientific).ptr;
    char* const mark = std::find(first, last, 'e');
    const char* const point = std::find(first, mark, '.');
    int exponent = 0;
    std::from_chars(mark + (mark[1] == '+' ? 2 : 1), last, exponent);
    if (point != mark) exponent -= static_cast<int>(mark - point - 1);
    line.append(first, std::remove(first, mark, '.')).append(1, 'e').append(std::to_string(exponent));
}

std::string_view take_statements(std::string_view& text, size_t size) {
    constexpr std::string_view space = " \t\f\v\r\n";
    size_t end = size;
    do {
        end = text.find_first_not_of(space, text.find_first_of("\r\n", end));
    } while (end != nowhere && text.substr(0, text.find_last_not_of(space, end - 1) + 1).ends_with('\\'));
    const std::string_view statements = text.substr(0, end);
    text.remove_prefix(statements.size());
    return statements;
}

}  // namespace glimt::obj
