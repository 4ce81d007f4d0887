#include <cli/numbers.h>
#include <cli/ray_lines.h>
#include <glimt/base/text.h>

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace glimt::cli {
namespace {

constexpr size_t line_limit = size_t{1} << 18;
constexpr auto expected_form = "write ox oy oz dx dy dz [tmin tmax], with spaces between them and decimal points";

bool is_blank(char c) { return c == ' ' || c == '\t'; }

}  // namespace

bool RayLines::wait() {
    if (has_ended_) return false;
    const size_t kept = unread_.size();
    if (kept >= line_limit) {
        ++line_number_;
        throw Error(location(), fmt::format("the line is longer than the limit of {} bytes", line_limit));
    }
    buffer_.erase(0, buffer_.size() - kept);
    buffer_.resize(line_limit);
    const ssize_t count = read(STDIN_FILENO, &buffer_[kept], line_limit - kept);
    if (count < 0) throw Error(location(), "cannot read: " + std::generic_category().message(errno));
    buffer_.resize(kept + count);
    has_ended_ = count == 0;
    if (has_ended_) buffer_ += '\n';
    unread_ = buffer_;
    return true;
}

std::optional<RayRange> RayLines::next() {
    for (size_t end = unread_.find('\n'); end != std::string_view::npos; end = unread_.find('\n')) {
        const std::string_view line = unread_.substr(0, end);
        unread_.remove_prefix(end + 1);
        ++line_number_;
        if (const auto ray = parse(line)) return ray;
    }
    return std::nullopt;
}

Location RayLines::location() const {
    // The number goes in the name, since a stream can have more lines than an `int` counts.
    return {line_number_ > 0 ? fmt::format("<stdin>:{}", line_number_) : "<stdin>"};
}

std::optional<RayRange> RayLines::parse(std::string_view line) const {
    line = without_bom(line, {"<stdin>", 1});
    while (line.ends_with('\r')) line.remove_suffix(1);
    if (line.find('\r') != std::string_view::npos) {
        throw Error(location(), "a line ends in a bare carriage return", "end lines with LF or CR LF");
    }
    line = line.substr(0, line.find('#'));
    std::array<double, 8> v{0, 0, 0, 0, 0, 0, 0, infinity<double>};
    size_t count = 0;
    for (const auto* start = std::ranges::find_if_not(line, is_blank); start != line.end(); ++count) {
        const std::string_view word(start, std::find_if(start, line.end(), is_blank));
        const std::optional<double> number = parse_number(word);
        if (!number) throw Error(location(), quote(word) + " is not a number that a double holds", expected_form);
        if (count < v.size()) v[count] = *number;
        start = std::find_if_not(word.end(), line.end(), is_blank);
    }
    if (count == 0) return std::nullopt;
    if (count != 6 && count != 8) {
        throw Error(location(), fmt::format("a ray has 6 or 8 numbers, not {}", count), expected_form);
    }
    return RayRange{{{v[0], v[1], v[2]}, {v[3], v[4], v[5]}}, v[6], v[7]};
}

}  // namespace glimt::cli
