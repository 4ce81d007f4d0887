#pragma once

#include <cli/arguments.h>
#include <glimt/session/input.h>

namespace glimt::cli {

/// Prints warnings to standard error, or throws them under --strict.
[[nodiscard]] Warn warning_handler(const Arguments& arguments);

/// The input with the flags' image, camera and moment, but no studio: what queries ask about.
[[nodiscard]] Scene load_input(const Arguments& arguments);

}  // namespace glimt::cli
