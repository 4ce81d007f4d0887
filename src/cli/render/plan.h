#pragma once

#include <cli/arguments.h>
#include <glimt/shoot/input.h>

namespace glimt::cli {

/// What `render` has read, and the pictures that it is to make of it.
struct Plan {
    Input input;
    Settings settings;
    /// Camera by camera.
    std::vector<Shot> shots;
};

/// Throws `Error` for bad input.
[[nodiscard]] Plan make_plan(const Arguments& arguments);

}  // namespace glimt::cli
