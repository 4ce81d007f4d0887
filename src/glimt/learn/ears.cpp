// Splitting factors and survival probabilities follow Rath et al. 2022, "EARS: Efficiency-Aware Russian Roulette and
// Splitting": the path's importance times the root of one ray's variance over its cost.

#include <glimt/learn/ears.h>

#include <algorithm>
#include <functional>

namespace glimt {
namespace {

CellSums plus(const CellSums& a, const CellSums& b) {
    using Numbers = std::array<double, sizeof(CellSums) / sizeof(double)>;
    auto sum = std::bit_cast<Numbers>(a);
    std::ranges::transform(sum, std::bit_cast<Numbers>(b), sum.begin(), std::plus{});
    return std::bit_cast<CellSums>(sum);
}

/// A cell's sums for each unit of weight, and `arrived` for each ray cast.
using Means = CellSums;

/// Shrinks a node's means towards its parent's. Variance comes from rare bright paths, so the parent counts for as many
/// samples as it takes to find a few of those.
Means shrink(const Means& parent, const CellSums& sums) {
    constexpr double events = 12, steps = 8;
    const auto weight_of_events = [](double mean, double mean_square) {
        return mean > 0 ? events * max(mean_square / square(mean), 1.0) : 1e-9;
    };
    const auto blend = [&](double CellSums::* field, double prior_weight) {
        return (sums.*field + prior_weight * parent.*field) / (sums.weight + prior_weight);
    };
    const double for_squares = weight_of_events(parent.squares, parent.fourths);
    const double for_brightness = weight_of_events(parent.brightness, parent.brightness_squares);
    const double for_direct = weight_of_events(parent.direct, parent.direct_squares);
    Means means{.weight = 1,
                .rays = blend(&CellSums::rays, steps),
                .light = blend(&CellSums::light, weight_of_events(parent.light, parent.squares)),
                .squares = blend(&CellSums::squares, for_squares),
                .fourths = blend(&CellSums::fourths, for_squares),
                .brightness = blend(&CellSums::brightness, for_brightness),
                .brightness_squares = blend(&CellSums::brightness_squares, for_brightness),
                .direct = blend(&CellSums::direct, for_direct),
                .direct_squares = blend(&CellSums::direct_squares, for_direct),
                .cast = {},
                .arrived = {}};
    for (size_t i = 0; i < tracked_light_sets; ++i) {
        means.arrived[i] = (sums.arrived[i] + steps * parent.arrived[i]) / (sums.cast[i] + steps);
    }
    return means;
}

/// For each cell, shrunk from the root of the k-d tree down.
std::vector<Means> means_of(std::span<const CellSums> cells) {
    std::vector<CellSums> tree(size_t{2} * CellTree::count);
    std::ranges::copy(cells, tree.begin() + CellTree::count);
    for (size_t node = CellTree::count - 1; node > 0; --node) tree[node] = plus(tree[2 * node], tree[2 * node + 1]);
    tree[0].rays = 1;
    tree[0].arrived.fill(1);
    for (size_t node = 1; node < tree.size(); ++node) tree[node] = shrink(tree[node / 2], tree[node]);
    return {tree.begin() + CellTree::count, tree.end()};
}

/// The mean of `value_in(cell)` over paths' first vertices.
double over_picture(const TrainingStatistics& statistics, auto value_in) {
    double sum = 0, weight = 1e-30;
    for (size_t cell = 0; cell < CellTree::count; ++cell) {
        sum += statistics.first[cell].weight * value_in(cell);
        weight += statistics.first[cell].weight;
    }
    return sum / weight;
}

/// The means with light times `scale_in(cell)`. Fireflies are scaled down: splitting cannot remove them, and they
/// would take the whole budget.
std::vector<Means> scaled_means(std::vector<CellSums> cells, auto scale_in) {
    constexpr double firefly = 50;
    for (size_t cell = 0; cell < cells.size(); ++cell) {
        CellSums& sums = cells[cell];
        double scale = scale_in(cell);
        sums.light *= scale;
        sums.direct *= scale;
        sums.direct_squares *= square(scale);
        if (sums.fourths > 0) scale = min(scale, firefly / sqrt(sums.fourths / sums.squares));
        sums.squares *= square(scale);
        sums.fourths *= square(square(scale));
    }
    return means_of(cells);
}

/// Splitting lessens only the variance of what follows.
double splitting_of(const Means& means) {
    return sqrt(max(means.squares - square(means.light), 0.1 * means.squares) / means.rays);
}

double light_samples_of(const Means& means) {
    return sqrt(clamp(means.direct_squares - square(means.direct), 0.0, 16.0));
}

/// Training measures variance as if samples were independent. Stratification takes much of that away, but little of
/// what roulette adds, so survival probabilities are raised by this factor.
constexpr double survival_boost = 2;

/// Ending a path adds all its mean square, not only its variance.
CacheEntry<float> later_entry(const Means& means, double rate) {
    constexpr double least_visibility = 0.02, least_survival = 1.0 / 16;
    CacheEntry<float> entry{
        .splitting = static_cast<float>(min(rate * splitting_of(means), 32.0)),
        .survival = static_cast<float>(max(survival_boost * rate * sqrt(means.squares / means.rays), least_survival)),
        .importance = 1,
        .light_samples = static_cast<float>(rate * light_samples_of(means)),
        .visibility = {}};
    for (size_t i = 0; i < tracked_light_sets; ++i) {
        entry.visibility[i] = static_cast<float>(sqrt(max(means.arrived[i], least_visibility)));
    }
    return entry;
}

/// `means` include the importance. A camera's path always goes on, since highlights are smaller than cells.
CacheEntry<float> first_entry(const Means& means, double rate, double importance) {
    CacheEntry<float> entry = later_entry(means, rate);
    entry.importance = static_cast<float>(importance);
    entry.splitting /= entry.importance;
    entry.survival = max(entry.survival, 1.0f) / entry.importance;
    entry.light_samples /= entry.importance;
    return entry;
}

/// The scale of all factors that gives a sample three times the rays of one without splitting, on average. That keeps
/// the time of a sample predictable. A picture with little variance gets fewer.
double rate_for(const TrainingStatistics& statistics, std::span<const Means> first) {
    constexpr double work = 3, light_sample_cost = 0.5, least_variance = 0.075;
    const double plain = over_picture(statistics, [&](size_t cell) { return first[cell].rays; });
    const double wanted = over_picture(statistics, [&](size_t cell) {
        return splitting_of(first[cell]) * first[cell].rays + light_samples_of(first[cell]) * light_sample_cost;
    });
    return work * plain / max(wanted, least_variance * plain);
}

}  // namespace

void fit_cache(RadianceCache& cache, const TrainingStatistics& statistics) {
    const std::vector<Means> seen = means_of(statistics.first);
    const double typical = square(over_picture(statistics, [&](size_t cell) { return sqrt(seen[cell].brightness); }));
    if (!(typical > 0)) return;
    // Noise shows in proportion to a place's brightness, down to half that of the picture.
    const auto importance_in = [&](size_t cell) { return 1 / sqrt(square(seen[cell].brightness / typical) + 0.25); };
    const std::vector<Means> first =
        scaled_means(statistics.first, [&](size_t cell) { return importance_in(cell) / typical; });
    const std::vector<Means> later = scaled_means(statistics.later, [&](size_t /*cell*/) { return 1 / typical; });
    const double rate = rate_for(statistics, first);

    cache.entries.clear();
    for (size_t cell = 0; cell < CellTree::count; ++cell) {
        cache.entries.push_back(first_entry(first[cell], rate, importance_in(cell)));
    }
    for (const Means& means : later) cache.entries.push_back(later_entry(means, rate));
    cache.shadow_survival =
        static_cast<float>(1.25 * survival_boost * rate / typical);  // They cost less than other rays.
}

}  // namespace glimt
