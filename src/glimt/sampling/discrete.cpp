#include <glimt/sampling/discrete.h>

#include <numeric>

namespace glimt {

Discrete make_discrete(std::span<const double> weights) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    const double to_share = 0x1p32 - static_cast<double>(weights.size());
    Discrete discrete;
    double before = 0;
    for (const double weight : weights) {
        const auto shared = static_cast<size_t>(total > 0 ? before / total * to_share : 0);
        discrete.run_starts.push_back(static_cast<uint32_t>(shared + discrete.run_starts.size()));
        before += weight;
    }
    return discrete;
}

float chance_of(const Discrete& discrete, size_t entry) {
    const auto& starts = discrete.run_starts;
    const double end = entry + 1 < starts.size() ? starts[entry + 1] : 0x1p32;
    return static_cast<float>((end - starts[entry]) * 0x1p-32);
}

}  // namespace glimt
