#pragma once

#include <glimt/accel/accelerator.h>

namespace glimt {

/// The oracle: it tries every ray against every primitive.
[[nodiscard]] std::unique_ptr<Accelerator> make_brute(const Primitives& primitives);

}  // namespace glimt
