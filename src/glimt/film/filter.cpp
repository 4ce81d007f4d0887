#include <glimt/film/filter.h>
#include <glimt/math/elementary.h>

#include <algorithm>

namespace glimt {
namespace {

/// Leaves out a Gaussian's empty tails, over which the table's first and last steps would spread their samples.
double reach_of(const Filter& filter) {
    return filter.kind == Filter::Kind::Gaussian ? min(filter.radius, 4.5f * filter.deviation) : filter.radius;
}

/// Above zero, for `x` between -1 and 1 times the filter's reach.
double weight_at(const Filter& filter, double x) {
    const auto bell = [&](double offset) {
        return exponential(-0.5 * square(offset * reach_of(filter) / filter.deviation));
    };
    switch (filter.kind) {
        case Filter::Kind::Box:
            return 1;
        case Filter::Kind::Tent:
            return 1 - abs(x);
        case Filter::Kind::Gaussian:  // Lowered to meet zero at its edge, as pbrt's is.
            return max(bell(x) - bell(1), 0.0) + 1e-12;
    }
    return 1;
}

}  // namespace

FilterTable tabulate(const Filter& filter) {
    constexpr int cells = 2 * FilterTable::steps;
    const auto position = [](double cell) { return 2 * cell / cells - 1; };
    std::vector<double> sums{0};
    for (int cell = 0; cell < cells; ++cell) sums.push_back(sums.back() + weight_at(filter, position(cell + 0.5)));

    FilterTable table{{static_cast<float>(-reach_of(filter))}};
    for (int step = 1; step <= FilterTable::steps; ++step) {
        const double share = sums.back() * step / FilterTable::steps;
        const auto end = std::ranges::lower_bound(sums, share);
        const double cell = static_cast<double>(end - sums.begin()) - (*end - share) / (*end - *(end - 1));
        table.offsets.push_back(static_cast<float>(reach_of(filter) * position(cell)));
    }
    return table;
}

}  // namespace glimt
