#include <glimt/base/error.h>
#include <glimt/base/text.h>

#include <fmt/core.h>

#include <utility>

namespace glimt {

std::string to_string(const Message& message, std::string_view severity) {
    const Location& at = message.location;
    std::string text = at.file.empty() ? "glimt" : printable(at.file);
    if (at.line > 0) text += fmt::format(":{}", at.line);
    if (at.line > 0 && at.column > 0) text += fmt::format(":{}", at.column);
    text += fmt::format(": {}: {}", severity, printable(message.cause));
    if (!message.fix.empty()) text += "\n  fix: " + printable(message.fix);
    return text;
}

Error::Error(Location location, std::string cause, std::string fix)
    : Error(Message{std::move(location), std::move(cause), std::move(fix)}) {}

Error::Error(Message message) : std::runtime_error(to_string(message, "error")), message_(std::move(message)) {}

}  // namespace glimt
