#pragma once

#include <glimt/accel/accelerator.h>

namespace glimt {

/// Embree's BVH in its robust mode, as Cycles uses it.
[[nodiscard]] std::unique_ptr<Accelerator> make_embree(const Primitives& primitives);

}  // namespace glimt
