#pragma once

#include <glimt/simd/records.h>

#include <span>
#include <vector>

namespace glimt {

/// Picks one of a list in proportion to its weight. Each owns a run of the 32-bit numbers, so its chance is exact.
struct Discrete {
    std::vector<uint32_t> run_starts;
};

/// Every entry gets a chance above zero. There must be at least one, and weights must not be negative.
[[nodiscard]] Discrete make_discrete(std::span<const double> weights);

[[nodiscard]] float chance_of(const Discrete& discrete, size_t entry);

inline namespace GLIMT_ISA {

template <class U>
U pick(const Discrete& discrete, U random_bits) {
    U first = 0U;
    for (auto count = static_cast<uint32_t>(discrete.run_starts.size()); count > 1; count -= count / 2) {
        const U middle = first + count / 2;
        first = select(random_bits < gather(discrete.run_starts, middle), first, middle);
    }
    return first;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
