// The number of rays to send on follows Rath et al. 2022, "EARS: Efficiency-Aware Russian Roulette and Splitting": the
// path's importance times the root of the noise that one ray brings over its cost.

#include <glimt/learn/inference.h>

#include <algorithm>
#include <functional>

namespace glimt {
namespace {

Sums plus(const Sums& a, const Sums& b) {
    using Numbers = std::array<double, sizeof(Sums) / sizeof(double)>;
    auto sum = std::bit_cast<Numbers>(a);
    std::ranges::transform(sum, std::bit_cast<Numbers>(b), sum.begin(), std::plus{});
    return std::bit_cast<Sums>(sum);
}

/// A zone's sums for each unit of weight, and `arrived` for each ray cast.
using Means = Sums;

/// Noise comes from rare bright paths. A zone needs a few of those before it can say that it differs from its
/// surroundings, or enough paths that it should have had a few.
Means refine(const Means& around, const Sums& sums) {
    constexpr double events = 4, steps = 8;
    const auto weight_of_events = [](double mean, double mean_square) {
        return mean > 0 ? events * max(mean_square / square(mean), 1.0) : 1e-9;
    };
    const auto blend = [&](double Sums::* field, double prior_weight) {
        return (sums.*field + prior_weight * around.*field) / (sums.weight + prior_weight);
    };
    const double for_squares = weight_of_events(around.squares, around.fourths);
    const double for_brightness = weight_of_events(around.brightness, around.brightness_squares);
    const double for_direct = weight_of_events(around.direct, around.direct_squares);
    Means means{.weight = 1,
                .rays = blend(&Sums::rays, steps),
                .light = blend(&Sums::light, weight_of_events(around.light, around.squares)),
                .squares = blend(&Sums::squares, for_squares),
                .fourths = blend(&Sums::fourths, for_squares),
                .brightness = blend(&Sums::brightness, for_brightness),
                .brightness_squares = blend(&Sums::brightness_squares, for_brightness),
                .direct = blend(&Sums::direct, for_direct),
                .direct_squares = blend(&Sums::direct_squares, for_direct),
                .cast = {},
                .arrived = {}};
    for (size_t i = 0; i < watched_groups; ++i) {
        means.arrived[i] = (sums.arrived[i] + steps * around.arrived[i]) / (sums.cast[i] + steps);
    }
    return means;
}

/// From the root of the zones' tree down, what is believed of a part of the scene moves towards the sums of each of its
/// halves, as far as those have the evidence.
std::vector<Means> means_of(std::span<const Sums> zones) {
    std::vector<Sums> tree(size_t{2} * Zones::count);
    std::ranges::copy(zones, tree.begin() + Zones::count);
    for (size_t node = Zones::count - 1; node > 0; --node) tree[node] = plus(tree[2 * node], tree[2 * node + 1]);
    tree[0].rays = 1;
    tree[0].arrived.fill(1);
    for (size_t node = 1; node < tree.size(); ++node) tree[node] = refine(tree[node / 2], tree[node]);
    return {tree.begin() + Zones::count, tree.end()};
}

/// The mean of `value_in(zone)` over cameras' hits.
double over_picture(const Evidence& evidence, auto value_in) {
    double sum = 0, weight = 1e-30;
    for (size_t zone = 0; zone < Zones::count; ++zone) {
        sum += evidence.first[zone].weight * value_in(zone);
        weight += evidence.first[zone].weight;
    }
    return sum / weight;
}

/// The means with light times `scale_in(zone)`. Fireflies count as if they were dimmer: no number of rays would tame
/// them, and they would take all that there are.
std::vector<Means> scaled_means(std::vector<Sums> zones, auto scale_in) {
    constexpr double firefly = 50;
    for (size_t zone = 0; zone < zones.size(); ++zone) {
        Sums& sums = zones[zone];
        double scale = scale_in(zone);
        sums.light *= scale;
        sums.direct *= scale;
        sums.direct_squares *= square(scale);
        if (sums.fourths > 0) scale = min(scale, firefly / sqrt(sums.fourths / sums.squares));
        sums.squares *= square(scale);
        sums.fourths *= square(square(scale));
    }
    return means_of(zones);
}

/// Splitting lessens only the variance of what follows.
double splitting_of(const Means& means) {
    return sqrt(max(means.squares - square(means.light), 0.1 * means.squares) / means.rays);
}

double light_samples_of(const Means& means) {
    return sqrt(clamp(means.direct_squares - square(means.direct), 0.0, 16.0));
}

/// Pilots see variance as if samples were independent. Stratification takes much of that away, but little of what
/// roulette adds, so rays are kept this many times as readily as they are added.
constexpr double caution = 2;

/// Ending a path adds all its mean square, not only its variance.
Outlook<float> later_outlook(const Means& means, double rate) {
    constexpr double least_visibility = 0.02, least_survival = 1.0 / 16;
    Outlook<float> outlook{
        .splitting = static_cast<float>(min(rate * splitting_of(means), 32.0)),
        .survival = static_cast<float>(max(caution * rate * sqrt(means.squares / means.rays), least_survival)),
        .importance = 1,
        .light_samples = 0,
        .openness = {}};
    for (size_t i = 0; i < watched_groups; ++i) {
        outlook.openness[i] = static_cast<float>(sqrt(max(means.arrived[i], least_visibility)));
    }
    return outlook;
}

/// `means` include the importance. A camera's path always goes on, since highlights are smaller than zones.
Outlook<float> first_outlook(const Means& means, double rate, double importance) {
    Outlook<float> outlook = later_outlook(means, rate);
    outlook.importance = static_cast<float>(importance);
    outlook.splitting /= outlook.importance;
    outlook.survival = max(outlook.survival, 1.0f) / outlook.importance;
    outlook.light_samples = static_cast<float>(rate * light_samples_of(means) / importance);
    return outlook;
}

/// The rate at which a camera's path is followed, on average, by twice the rays of a plain one. So the camera's ray
/// is paid for once, and a sample's cost stays near what users know. A calm picture gets fewer.
double rate_for(const Evidence& evidence, std::span<const Means> first) {
    constexpr double work = 2, light_sample_cost = 0.5, calm = 0.05;
    const double plain = over_picture(evidence, [&](size_t zone) { return first[zone].rays; });
    const double wanted = over_picture(evidence, [&](size_t zone) {
        return splitting_of(first[zone]) * first[zone].rays + light_samples_of(first[zone]) * light_sample_cost;
    });
    return work * plain / max(wanted, calm * plain);
}

}  // namespace

void infer(Forecast& forecast, const Evidence& evidence) {
    const std::vector<Means> seen = means_of(evidence.first);
    const double typical = square(over_picture(evidence, [&](size_t zone) { return sqrt(seen[zone].brightness); }));
    if (!(typical > 0)) return;
    // Noise shows in proportion to a place's brightness, down to half that of the picture.
    const auto importance_in = [&](size_t zone) { return 1 / sqrt(square(seen[zone].brightness / typical) + 0.25); };
    const std::vector<Means> first =
        scaled_means(evidence.first, [&](size_t zone) { return importance_in(zone) / typical; });
    const std::vector<Means> later = scaled_means(evidence.later, [&](size_t /*zone*/) { return 1 / typical; });
    const double rate = rate_for(evidence, first);

    forecast.outlooks.clear();
    for (size_t zone = 0; zone < Zones::count; ++zone) {
        forecast.outlooks.push_back(first_outlook(first[zone], rate, importance_in(zone)));
    }
    for (const Means& means : later) forecast.outlooks.push_back(later_outlook(means, rate));
    forecast.shadow_rate = static_cast<float>(1.25 * caution * rate / typical);  // They cost less than other rays.
}

}  // namespace glimt
