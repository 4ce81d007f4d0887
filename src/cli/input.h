#pragma once

#include <cli/arguments.h>
#include <glimt/session/input.h>

namespace glimt::cli {

/// Prints warnings to standard error, or throws them under --strict.
[[nodiscard]] Warn warning_handler(const Arguments& arguments);

/// The scene with the flags' image settings in place of its own.
[[nodiscard]] Scene overridden(Scene scene, const Arguments& arguments);

/// The input, so overridden, with its camera and its moment settled: what queries ask about.
[[nodiscard]] Scene load_input(const Arguments& arguments);

}  // namespace glimt::cli
