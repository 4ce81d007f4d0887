#pragma once

#include <glimt/accel/accelerator.h>

namespace glimt {

/// Brute force, which tests every ray against every primitive: the reference for checking the other accelerators.
[[nodiscard]] std::unique_ptr<Accelerator> make_brute(const Primitives& primitives);

}  // namespace glimt
