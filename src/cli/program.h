#pragma once

#include <glimt/base/error.h>

#include <functional>
#include <span>
#include <string>

namespace glimt {
class Coordinator;
struct Rendering;
}  // namespace glimt

namespace glimt::cli {

/// A Dask cluster: the one at an address, or else a local one to start.
struct Cluster {
    std::string scheduler{};
    int workers = 0;
    /// In each local worker; 0 to share the cores among them.
    int threads = 0;
    /// Hears the share of the work that is done.
    std::function<void(double)> progress{};
};

/// A `ClusterBackend` throws it at Ctrl-C.
struct Interrupted : std::exception {};

/// Has a cluster render the pictures, and hands each over with its index in the batch. Only Python can.
using ClusterBackend = std::function<void(Coordinator&, const Cluster&, const Warn&,
                                          const std::function<void(size_t, const Rendering&)>&)>;

/// The whole of the `glimt` command, whose name is the first word. It gives the exit status.
[[nodiscard]] int run_program(std::span<const std::string> words, const ClusterBackend& cluster_backend = {});

}  // namespace glimt::cli
