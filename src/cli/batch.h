#pragma once

#include <cli/arguments.h>
#include <glimt/session/session.h>

namespace glimt::cli {

/// A loaded scene, and the pictures that `render` is to make of it.
struct Batch {
    std::shared_ptr<Session> session;
    /// Prepared.
    Options options;
    /// Camera by camera.
    std::vector<BatchItem> items;
};

/// Throws `Error` for bad input.
[[nodiscard]] Batch load_batch(const Arguments& arguments);

}  // namespace glimt::cli
