#pragma once

#include <cli/arguments.h>
#include <glimt/session/input.h>
#include <glimt/store/fingerprint.h>

namespace glimt::cli {

/// What `render` has read, and the pictures that it is to make of it.
struct Plan {
    Input input;
    Settings settings;
    /// Camera by camera.
    std::vector<Shot> shots;
    /// Of the files that were read. Empty unless a checkpoint or a shard is to record it.
    Fingerprint sources{};
};

/// Throws `Error` for bad input.
[[nodiscard]] Plan make_plan(const Arguments& arguments);

}  // namespace glimt::cli
