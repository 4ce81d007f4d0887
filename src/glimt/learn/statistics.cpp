#include <glimt/learn/statistics.h>

#include <algorithm>
#include <utility>

namespace glimt {
namespace {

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

std::vector<TrainingSample> collect_samples(TrainingPaths& paths, uint32_t count) {
    std::vector<TrainingSample> samples;
    for (uint32_t path = 0; path < count; ++path) {
        const auto light_at = [&](size_t vertex, size_t offset) {
            return mean(take_light(paths.film, size_t{path} * sums_per_path + vertex * sums_per_vertex + offset));
        };
        const std::span vertices = vertices_of(paths, path);
        const size_t end = vertices.size();
        const bool ends_in_cache = end > 0 && vertices.back().ends_in_cache;
        float indirect = light_at(end, 0) + light_at(end, direct_light_offset);
        for (size_t i = end; i-- > 0;) {
            const float direct = light_at(i, direct_light_offset);
            const auto rays = static_cast<float>(end - i - (ends_in_cache ? 1 : 0));
            samples.push_back({std::exchange(vertices[i], {}), i == 0, direct, indirect, rays, 0});
            indirect += direct + light_at(i, 0);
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
    for (const TrainingSample& sample : samples) {
        if (sample.vertex.ends_in_cache) continue;  // Such vertices neither split nor face roulette.
        add_sample((sample.is_first ? statistics.first : statistics.later)[sample.cell], sample);
    }
}

}  // namespace glimt
