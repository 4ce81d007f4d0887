#pragma once

#include <glimt/base/error.h>

#include "arguments.h"

namespace glimt::cli {

/// Prints warnings to standard error, or throws them under --strict.
[[nodiscard]] Warn warning_handler(const Arguments& arguments);

/// The scene with the flags' image settings in place of its own.
[[nodiscard]] Scene overridden(Scene scene, const Arguments& arguments);

/// The input scene, so overridden. It has all its cameras, and is not posed for the flags' moment.
[[nodiscard]] Scene read_input(const Arguments& arguments);

/// Leaves it the camera of that name, or the one that the flags ask for. Throws `Error` if there is none.
void settle_camera(Scene& scene, const std::optional<std::string>& name, const Arguments& arguments);

/// Puts it on the turntable if there is one, and poses it.
void settle_moment(Scene& scene, const Arguments& arguments);

/// The input, with its camera and its moment settled: what queries ask about.
[[nodiscard]] Scene load_input(const Arguments& arguments);

}  // namespace glimt::cli
