#include <glimt/base/text.h>
#include <glimt/io/pbrt/tokenizer.h>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

namespace glimt::pbrt {
namespace {

bool is_space(char letter) { return letter == ' ' || letter == '\n' || letter == '\t' || letter == '\r'; }

bool ends_word(char letter) {
    return is_space(letter) || letter == '"' || letter == '[' || letter == ']' || letter == '#';
}

}  // namespace

Tokenizer::Tokenizer(std::string_view text, std::string file) : text_(text), file_(std::move(file)), ahead_(scan()) {}

Token Tokenizer::next() { return std::exchange(ahead_, scan()); }

double Tokenizer::next_number() {
    const Token token = next();
    const char* const last = token.text.data() + token.text.size();
    double value = 0;
    const auto [end, error] = std::from_chars(token.text.data() + (token.text.starts_with('+') ? 1 : 0), last, value);
    if (error == std::errc::invalid_argument || end != last) throw expected("a number", token);
    if (error != std::errc{} || std::isnan(value) || std::abs(value) > std::numeric_limits<float>::max()) {
        throw expected("a finite number within the range of a float", token);
    }
    return value;
}

std::string Tokenizer::next_string() {
    constexpr std::string_view escapes = "bfnrt\\'\"";
    constexpr std::string_view meanings = "\b\f\n\r\t\\'\"";
    const Token token = next();
    if (token.kind != Token::Kind::String) throw expected("a string in double quotes", token);
    // A NUL would cut a file name short after its extension has been checked.
    if (token.text.find('\0') != std::string_view::npos) throw Error(locate(token), "the string holds a zero byte");
    std::string result;
    for (size_t i = 1; i + 1 < token.text.size(); ++i) {
        if (token.text[i] != '\\') {
            result += token.text[i];
        } else if (const size_t escape = escapes.find(token.text[++i]); escape != std::string_view::npos) {
            result += meanings[escape];
        } else {
            throw Error(locate(token), "unknown escape " + quote(token.text.substr(i - 1, 2)), "write paths with /");
        }
    }
    return result;
}

Error Tokenizer::expected(std::string_view what, const Token& token) const {
    std::string found = token.kind == Token::Kind::End ? "the end of the file" : quote(token.text);
    if (token.kind == Token::Kind::String) found = "the string " + quote(token.text.substr(1, token.text.size() - 2));
    return {locate(token), fmt::format("expected {}, not {}", what, found)};
}

void Tokenizer::skip_space_and_comments() {
    bool in_comment = false;
    for (; position_ < text_.size(); ++position_) {
        const char letter = text_[position_];
        if (letter == '\n') {
            ++line_;
            line_start_ = position_ + 1;
        }
        in_comment = letter == '#' || (in_comment && letter != '\n' && letter != '\r');
        if (!in_comment && !is_space(letter)) return;
    }
}

size_t Tokenizer::string_length(const Token& token) const {
    bool escaped = false;
    for (size_t i = 1; i < token.text.size() && token.text[i] != '\n'; ++i) {
        if (token.text[i] == '"' && !escaped) return i + 1;
        escaped = token.text[i] == '\\' && !escaped;
    }
    throw Error(locate(token), "the string has no closing quote on its line");
}

Token Tokenizer::scan() {
    skip_space_and_comments();
    Token token{Token::Kind::End, text_.substr(position_), line_, static_cast<int>(position_ - line_start_ + 1)};
    if (token.text.empty()) return token;
    size_t length = 1;
    if (token.text.front() == '[') {
        token.kind = Token::Kind::Open;
    } else if (token.text.front() == ']') {
        token.kind = Token::Kind::Close;
    } else if (token.text.front() == '"') {
        token.kind = Token::Kind::String;
        length = string_length(token);
    } else {
        token.kind = Token::Kind::Word;
        length = std::ranges::find_if(token.text, ends_word) - token.text.begin();
    }
    token.text = token.text.substr(0, length);
    position_ += length;
    return token;
}

}  // namespace glimt::pbrt
