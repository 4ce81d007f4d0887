#include <cli/progress.h>

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

namespace glimt::cli {
namespace {

std::string time_left(double seconds) {
    const auto whole = static_cast<long long>(std::ceil(seconds));
    if (whole < 60) return fmt::format("{} s left", whole);
    if (whole < 3600) return fmt::format("{} min {:02} s left", whole / 60, whole % 60);
    return fmt::format("{} h {:02} min left", whole / 3600, whole / 60 % 60);
}

/// A render must not fail because nobody reads its progress.
void put(const std::string& text) { (void)std::fputs(text.c_str(), stderr); }

}  // namespace

ProgressDisplay::ProgressDisplay() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressDisplay::show(double done) {
    constexpr auto clear_line = "\r\x1b[K";
    if (done >= 1) {
        if (on_terminal_) put(clear_line);
        return;
    }
    const double now = clock_.seconds(), waited = now - shown_at_;
    const bool is_due = on_terminal_ ? waited >= 0.1 : waited >= 60 || (waited >= 1 && done >= shown_done_ + 0.1);
    if (done <= 0 || !is_due) return;
    shown_at_ = now;
    shown_done_ = done;

    const std::string status =
        fmt::format("{:3}%, {}", static_cast<int>(100 * done), time_left(now * (1 - done) / done));
    constexpr int width = 30;
    const int filled = static_cast<int>(done * width);
    put(on_terminal_ ? fmt::format("{}[{:#<{}}{:-<{}}] {}", clear_line, "", filled, "", width - filled, status)
                     : fmt::format("rendering {}\n", status));
}

}  // namespace glimt::cli
