#pragma once

#include <glimt/base/error.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace glimt::pbrt {

struct Token {
    /// A word is a directive, a number, `true` or `false`.
    enum class Kind : uint8_t { Word, String, Open, Close, End };

    Kind kind = Kind::End;
    /// As written, with a string's quotes and escapes.
    std::string_view text{};
    int line = 0;
    int column = 0;
};

/// Splits a file's text into tokens, one ahead of its reader. The text must outlive it.
class Tokenizer {
  public:
    Tokenizer(std::string_view text, std::string file);

    [[nodiscard]] const Token& peek() const { return ahead_; }
    Token next();

    /// The next token as a number within the range of `float`, or as the text of a string. Both throw `Error`.
    double next_number();
    std::string next_string();

    [[nodiscard]] Location locate(const Token& token) const { return {file_, token.line, token.column}; }
    /// "expected WHAT, not TOKEN"
    [[nodiscard]] Error expected(std::string_view what, const Token& token) const;

  private:
    void skip_space_and_comments();
    [[nodiscard]] size_t string_length(const Token& token) const;
    Token scan();

    std::string_view text_;
    std::string file_;
    size_t position_ = 0;
    size_t line_start_ = 0;
    int line_ = 1;
    Token ahead_;
};

}  // namespace glimt::pbrt
