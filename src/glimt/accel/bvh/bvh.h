#pragma once

#include <glimt/accel/accelerator.h>

namespace glimt {

/// Our own BVH. It is watertight, and gives the same hits with every instruction set.
[[nodiscard]] std::unique_ptr<Accelerator> make_bvh(const Primitives& primitives, Isa isa);

}  // namespace glimt
