#pragma once

#include <glimt/accel/accelerator.h>

namespace glimt {

enum class EmbreeMode : uint8_t {
    /// As Cycles uses it.
    Robust,
    /// As Mitsuba 3 uses it: with spatial splits, which the robust mode cancels, and a leakier triangle test.
    Fast,
};

[[nodiscard]] std::unique_ptr<Accelerator> make_embree(const Primitives& primitives, EmbreeMode mode);

}  // namespace glimt
