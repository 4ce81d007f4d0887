#include <glimt/accel/hit_estimates.h>
#include <glimt/simd/dispatch.h>

namespace glimt {

GLIMT_DECLARE_KERNEL(void estimate_hits_in_lanes(HitEstimates&, size_t))

void HitEstimates::compute(size_t count, Isa isa) {
    for (size_t i = count; i % lanes != 0; ++i) {
        for (Row& row : inputs) row[i] = row[0];
    }
    GLIMT_KERNEL(isa, estimate_hits_in_lanes)(*this, count);
}

}  // namespace glimt
