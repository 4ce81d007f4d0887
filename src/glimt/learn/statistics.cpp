#include <glimt/learn/statistics.h>

#include <algorithm>
#include <utility>

namespace glimt {
namespace {

/// The mean of three sums, which it leaves zero.
float take_light(Film& film, size_t first_sum) {
    FixedSums::Sum sum = 0;
    for (size_t c = 0; c < 3; ++c) sum += film.sums.take(first_sum + c);
    return sum > 0 ? static_cast<float>(to_double(sum) / (3 * film.units_per_radiance)) : 0;
}

void add_sample(CellSums& sums, const TrainingSample& sample) {
    const TrainingVertex& vertex = sample.vertex;
    const double w = vertex.importance, all = double{sample.indirect} + sample.direct;
    const double x = abs(sample.indirect - vertex.indirect_control),
                 direct = abs(sample.direct - vertex.direct_control);
    sums.weight += w * w;
    sums.rays += w * w * sample.rays;
    sums.light += w * x;
    sums.squares += x * x;
    sums.fourths += square(x * x);
    sums.brightness += w * all;
    sums.brightness_squares += all * all;
    sums.direct += w * direct;
    sums.direct_squares += square(direct);
    if (vertex.unshadowed > 0) {
        const size_t set = min(size_t{vertex.light_set}, tracked_light_sets - 1);
        sums.cast[set] += 1;
        sums.arrived[set] += min(sample.direct / vertex.unshadowed, 1.0f);
    }
}

}  // namespace

TrainingPaths make_training_paths(uint32_t count, double units_per_radiance) {
    Film layout{{}, units_per_radiance};
    for (uint32_t vertex = 0; vertex < vertices_per_path; ++vertex) {
        for (const char* kind : {"emission_", "direct_"})
            add_channel(layout, kind + std::to_string(vertex), 3, FilmChannel::Kind::Color);
    }
    return {std::vector<TrainingVertex>(size_t{count} * vertices_per_path), film_like(layout, count)};
}

std::vector<TrainingSample> collect_samples(TrainingPaths& paths, uint32_t count) {
    const auto emission_at = [&](size_t vertex) { return take_light(paths.film, vertex * sums_per_vertex); };
    const auto direct_at = [&](size_t vertex) {
        return take_light(paths.film, vertex * sums_per_vertex + direct_light_offset);
    };
    std::vector<TrainingSample> samples;
    for (size_t first = 0; first < size_t{count} * vertices_per_path; first += vertices_per_path) {
        size_t end = first;
        while (end < first + vertices_per_path - 1 && paths.vertices[end].importance > 0) ++end;
        float indirect = emission_at(end) + direct_at(end);
        for (size_t i = end; i-- > first;) {
            const float direct = direct_at(i);
            samples.push_back(
                {std::exchange(paths.vertices[i], {}), i == first, direct, indirect, static_cast<float>(end - i), 0});
            indirect += direct + emission_at(i);
        }
    }
    return samples;
}

CellTree cell_tree_for(std::span<const TrainingSample> samples) {
    const auto firsts = static_cast<size_t>(std::ranges::count(samples, true, &TrainingSample::is_first));
    std::vector<CellKey<float>> keys;
    for (size_t credit = 0; const TrainingSample& sample : samples) {
        if (!sample.is_first) {
            credit += firsts;
            if (credit < samples.size() - firsts) continue;
            credit -= samples.size() - firsts;
        }
        keys.push_back(sample.vertex.key);
    }
    return make_cell_tree(std::move(keys));
}

void find_cells(std::span<TrainingSample> samples, const CellTree& tree) {
    constexpr int vectors = 4, at_once = vectors * lane_count;
    for (size_t first = 0; first < samples.size(); first += at_once) {
        const auto sample_in = [&](int i) -> TrainingSample& { return samples[min(first + i, samples.size() - 1)]; };
        std::array<CellKey<Float>, vectors> keys{};
        for (int i = 0; i < at_once; ++i) {
            const CellKey<float>& key = sample_in(i).vertex.key;
            for (size_t axis = 0; axis < key.size(); ++axis)
                set_lane(keys[i / lane_count][axis], i % lane_count, key[axis]);
        }
        const std::array found = cells_of(tree, keys);
        for (int i = 0; i < at_once; ++i) sample_in(i).cell = lane(found[i / lane_count], i % lane_count);
    }
}

void add(TrainingStatistics& statistics, std::span<const TrainingSample> samples) {
    statistics.first.resize(CellTree::count);
    statistics.later.resize(CellTree::count);
    for (const TrainingSample& sample : samples)
        add_sample((sample.is_first ? statistics.first : statistics.later)[sample.cell], sample);
}

}  // namespace glimt
