#pragma once

#include <glimt/accel/accelerator.h>
#include <glimt/simd/isa.h>

namespace glimt {

/// How a job runs. None of it changes what is rendered.
struct Execution {
    /// 0 for one on each core.
    int threads = 0;
    /// The side of a tile in pixels; 0 to choose one.
    int tile = 0;
    Isa isa = best_isa();
    AcceleratorKind accelerator = AcceleratorKind::Bvh;
    /// Whether the BVH follows a change by a refit, which is quick, or by a new build, which traces faster.
    bool refits = false;
};

}  // namespace glimt
