#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace glimt {

/// A place in an input. Lines and columns count from 1; 0 means that there is none, as in a binary file.
struct Location {
    std::string file{};
    int line = 0;
    int column = 0;
};

/// What went wrong, where, and what the user can do about it.
struct Message {
    Location location{};
    std::string cause{};
    std::string fix{};
    /// The `errno` of a file that cannot be read or written, and otherwise 0.
    int system_error = 0;
};

/// "FILE:LINE:COLUMN: SEVERITY: CAUSE", and the fix on a line of its own. Control characters are escaped.
[[nodiscard, gnu::visibility("default")]] std::string to_string(const Message& message, std::string_view severity);

/// Bad input or a failed write. Libraries throw it; only the command line prints and exits.
class [[gnu::visibility("default")]] Error : public std::runtime_error {
  public:
    Error(Location location, std::string cause, std::string fix = {});
    explicit Error(Message message);

    [[nodiscard]] const Message& message() const { return message_; }

  private:
    Message message_;
};

/// Receives warnings, in file order and on the calling thread. It may throw to turn one into an error.
using Warn = std::function<void(const Message&)>;

}  // namespace glimt
