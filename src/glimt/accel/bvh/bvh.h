#pragma once

#include <glimt/accel/accelerator.h>

namespace glimt {

/// Our own accelerator: a two-level, 8-wide SBVH. It is watertight, and hits the same with every instruction set.
[[nodiscard]] std::unique_ptr<Accelerator> make_bvh(const Primitives& primitives, Isa isa);

}  // namespace glimt
