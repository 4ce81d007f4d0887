#pragma once

#include <glimt/base/error.h>

#include "arguments.h"

namespace glimt::cli {

/// Prints warnings to standard error, or throws them under --strict.
[[nodiscard]] Warn warning_handler(const Arguments& arguments);

/// The scene with the flags' settings in place of its own.
[[nodiscard]] Scene overridden(Scene scene, const Arguments& arguments);

/// The input scene, with the flags' overrides.
[[nodiscard]] Scene load_input(const Arguments& arguments);

/// That, in the studio if it is a model, and with the light and look that the flags ask for.
[[nodiscard]] Scene load_for_picture(const Arguments& arguments);

}  // namespace glimt::cli
