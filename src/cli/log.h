#pragma once

#include <fmt/core.h>

#include <cstdio>

namespace glimt::cli {

/// Prints a line to standard error. Unlike `fmt::print`, it does not throw if nobody reads it.
template <class... Values>
void log_line(fmt::format_string<Values...> format, Values&&... values) {
    (void)std::fputs((fmt::format(format, std::forward<Values>(values)...) + "\n").c_str(), stderr);
}

}  // namespace glimt::cli
