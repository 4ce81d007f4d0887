#pragma once

#include <glimt/base/error.h>

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace glimt::obj {

/// Steps through an OBJ or MTL file, whatever its line ends, blanks, comments and continued lines.
class Statements {
  public:
    explicit Statements(const std::filesystem::path& path);
    Statements(const Statements&) = delete;
    Statements& operator=(const Statements&) = delete;

    /// Moves to the next statement, if there is one.
    [[nodiscard]] bool next();

    /// The line on which the statement begins.
    [[nodiscard]] int line() const { return line_; }
    [[nodiscard]] Location location() const { return {file_, line_}; }
    [[noreturn]] void fail(std::string cause, std::string fix = {}) const;

    /// In lower case.
    [[nodiscard]] const std::string& keyword() const { return keyword_; }
    [[nodiscard]] std::string_view keyword_as_written() const { return words_.front(); }
    /// The words after the keyword, up to the first '#'.
    [[nodiscard]] std::span<const std::string_view> arguments() const { return std::span(words_).subspan(1); }
    /// All that follows the keyword, as one name. Only a '#' that stands alone ends it: "Material #25" is a name.
    [[nodiscard]] std::string_view name() const;

    /// `word` as tinyobjloader can safely read it. Throws unless it is a number within the limit.
    [[nodiscard]] std::string_view checked_number(std::string_view word) const;

  private:
    std::string_view take_line();

    std::string file_, text_;
    std::string_view unread_;
    int lines_taken_ = 0, line_ = 0;
    std::string statement_, keyword_;
    std::vector<std::string_view> words_;
};

/// The value of a word that is a number from end to end; it may be infinite or NaN.
[[nodiscard]] std::optional<double> to_number(std::string_view word);

/// Removes the first word of `text`, with the blanks about it, and gives it.
std::string_view take_word(std::string_view& text);

}  // namespace glimt::obj
