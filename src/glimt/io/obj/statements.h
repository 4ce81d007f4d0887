#pragma once

#include <glimt/base/error.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace glimt::obj {

/// Steps through OBJ or MTL text, whatever its line ends, blanks, comments and continued lines.
class Statements {
  public:
    /// Lines are counted from the start of `text`.
    Statements(std::string_view text, std::string file) : file_(std::move(file)), unread_(text) {}
    Statements(const Statements&) = delete;
    Statements& operator=(const Statements&) = delete;

    /// Moves to the next statement, if there is one.
    [[nodiscard]] bool next();

    /// The line on which the statement begins.
    [[nodiscard]] int line() const { return line_; }
    [[nodiscard]] int lines_ended() const { return lines_ended_; }
    [[nodiscard]] Location location() const { return {file_, line_}; }
    /// Whether the text stops within the statement's line, as it does in a file that is cut short.
    [[nodiscard]] bool is_unfinished() const { return is_unfinished_; }
    [[noreturn]] void fail(std::string cause, std::string fix = {}) const;
    /// Like `fail`, but adds that the file seems cut short if it ends within this statement.
    [[noreturn]] void fail_as_incomplete(const std::string& cause, std::string fix = {}) const;

    /// As it is written.
    [[nodiscard]] std::string_view keyword() const { return words_.front(); }
    /// The words after the keyword, up to a comment.
    [[nodiscard]] std::span<const std::string_view> arguments() const { return std::span(words_).subspan(1); }
    /// All that follows the keyword, as one name. Only a '#' that stands alone ends it: "Material #25" is a name.
    [[nodiscard]] std::string_view name() const;

    /// Throws unless `word` is a number within the limit.
    [[nodiscard]] double number(std::string_view word) const;
    /// Appends a blank and the number to `line`, in a form that tinyobjloader parses accurately and quickly.
    void append_number(std::string_view word, std::string& line) const;

  private:
    std::string_view take_line();

    std::string file_;
    std::string_view unread_, statement_;
    /// Holds a statement of several lines.
    std::string joined_;
    int lines_ended_ = 0, line_ = 0;
    bool is_unfinished_ = false;
    std::vector<std::string_view> words_;
};

/// Takes whole statements of about `size` bytes off the front of `text`.
[[nodiscard]] std::string_view take_statements(std::string_view& text, size_t size);

}  // namespace glimt::obj
