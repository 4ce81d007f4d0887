#pragma once

#include <glimt/accel/accelerator.h>

namespace glimt {

enum class EmbreeMode : uint8_t {
    /// Robust traversal, as Cycles uses Embree.
    Robust,
    /// As Mitsuba 3 uses Embree: spatial splits, which robust mode turns off, and a less watertight triangle test.
    Fast,
};

[[nodiscard]] std::unique_ptr<Accelerator> make_embree(const Primitives& primitives, EmbreeMode mode);

}  // namespace glimt
