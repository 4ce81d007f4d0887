#include <glimt/learn/evidence.h>

#include <algorithm>
#include <utility>

namespace glimt {
namespace {

/// The mean of a cell's channels. It leaves the cell black.
float take_light(Film& film, size_t cell) {
    const auto [r, g, b] = std::exchange(film.sums[cell], {});
    return r + g + b > 0 ? static_cast<float>(static_cast<double>(r + g + b) / (3 * film.units_per_radiance)) : 0;
}

void add_step(Sums& sums, const Outcome& outcome) {
    const Step& step = outcome.step;
    const double w = step.importance, x = outcome.later, all = x + outcome.direct;
    sums.weight += w * w;
    sums.rays += w * w * outcome.rays;
    sums.light += w * x;
    sums.squares += x * x;
    sums.fourths += square(x * x);
    sums.brightness += w * all;
    sums.brightness_squares += all * all;
    sums.direct += w * outcome.direct;
    sums.direct_squares += square(double{outcome.direct});
    if (step.unshadowed > 0) {
        const size_t group = min(size_t{step.group}, watched_groups - 1);
        sums.cast[group] += 1;
        sums.arrived[group] += min(outcome.direct / step.unshadowed, 1.0f);
    }
}

}  // namespace

std::vector<Outcome> collect_outcomes(Trails& trails, uint32_t count) {
    std::vector<Outcome> outcomes;
    for (size_t first = 0; first < size_t{count} * steps_per_trail; first += steps_per_trail) {
        const size_t last = first + steps_per_trail - 1;
        size_t end = first;
        while (end < last && trails.steps[end].importance > 0) ++end;
        float later = take_light(trails.film, 2 * end) + take_light(trails.film, 2 * end + 1);
        for (size_t i = end; i-- > first;) {
            const float direct = take_light(trails.film, 2 * i + 1);
            outcomes.push_back(
                {std::exchange(trails.steps[i], {}), i == first, direct, later, static_cast<float>(end - i), 0});
            later += direct + take_light(trails.film, 2 * i);
        }
    }
    return outcomes;
}

Zones zones_for(std::span<const Outcome> outcomes) {
    const auto firsts = static_cast<size_t>(std::ranges::count(outcomes, true, &Outcome::is_first));
    std::vector<Place<float>> places;
    for (size_t credit = 0; const Outcome& outcome : outcomes) {
        if (!outcome.is_first) {
            credit += firsts;
            if (credit < outcomes.size() - firsts) continue;
            credit -= outcomes.size() - firsts;
        }
        places.push_back(outcome.step.place);
    }
    return make_zones(std::move(places));
}

void locate(std::span<Outcome> outcomes, const Zones& zones) {
    constexpr int vectors = 4, at_once = vectors * lane_count;
    for (size_t first = 0; first < outcomes.size(); first += at_once) {
        const auto outcome_in = [&](int i) -> Outcome& { return outcomes[min(first + i, outcomes.size() - 1)]; };
        std::array<Place<Float>, vectors> places{};
        for (int i = 0; i < at_once; ++i) {
            const Place<float>& place = outcome_in(i).step.place;
            for (size_t axis = 0; axis < place.size(); ++axis)
                set_lane(places[i / lane_count][axis], i % lane_count, place[axis]);
        }
        const std::array found = zones_of(zones, places);
        for (int i = 0; i < at_once; ++i) outcome_in(i).zone = lane(found[i / lane_count], i % lane_count);
    }
}

void add(Evidence& evidence, std::span<const Outcome> outcomes) {
    evidence.first.resize(Zones::count);
    evidence.later.resize(Zones::count);
    for (const Outcome& outcome : outcomes)
        add_step((outcome.is_first ? evidence.first : evidence.later)[outcome.zone], outcome);
}

}  // namespace glimt
