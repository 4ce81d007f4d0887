#include <glimt/learn/irradiance_sums.h>

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace glimt {
namespace {

/// From the outermost point along each axis.
Point<float> corner_of(const std::array<Point<float>, 3>& outermost) {
    return {outermost[0].x, outermost[1].y, outermost[2].z};
}

}  // namespace

IrradianceSamples collect_irradiance(TrainingPaths& paths, uint32_t count) {
    const uint32_t layers = paths.film.sums_per_pixel / sums_per_path;
    IrradianceSamples found;
    std::vector<Rgb<float>> later(layers);
    for (uint32_t path = 0; path < count; ++path) {
        const auto add_light_at = [&](uint32_t vertex) {
            for (uint32_t layer = 0; layer < layers; ++layer) {
                const size_t sum = (size_t{path} * layers + layer) * sums_per_path + size_t{vertex} * sums_per_vertex;
                later[layer] =
                    later[layer] + take_light(paths.film, sum) + take_light(paths.film, sum + direct_light_offset);
            }
        };
        const std::span vertices = vertices_of(paths, path);
        std::ranges::fill(later, Rgb<float>{});
        double cached = 0;
        for (auto i = static_cast<uint32_t>(vertices.size()); i > 0; --i) {
            add_light_at(i);
            const TrainingVertex vertex = std::exchange(vertices[i - 1], {});
            if (vertex.irradiance_cell.check == 0) continue;
            const auto [x, y, z, normal_x, normal_y, normal_z] = vertex.key;
            found.samples.push_back(
                {vertex.irradiance_cell, {x, y, z}, {normal_x, normal_y, normal_z}, vertex.diffuse_throughput});
            found.light.insert(found.light.end(), later.begin(), later.end());
            cached = mean(later[0]);
        }
        add_light_at(0);
        found.sum += cached;
        found.squares += square(cached);
    }
    return found;
}

IrradianceSums::IrradianceSums(size_t most_cells, uint32_t light_groups)
    : most_cells_(most_cells), layers_(1 + light_groups), slots_(2 * std::bit_ceil(most_cells)) {
    cells_.reserve(most_cells);
    light_.reserve(most_cells * layers_);
}

uint32_t IrradianceSums::find_or_add(const IrradianceSamples::Sample& sample) {
    const auto [place, check, size] = sample.cell;
    size_t i = place & (slots_.size() - 1);
    for (; slots_[i].check != 0; i = (i + 1) & (slots_.size() - 1)) {
        if (slots_[i].place == place && slots_[i].check == check) return slots_[i].cell;
    }
    if (cells_.size() == most_cells_) return none;
    slots_[i] = {place, check, static_cast<uint32_t>(cells_.size())};
    const std::array outermost{sample.position, sample.position, sample.position};
    cells_.push_back({place, check, {}, 0, outermost, outermost, {}, size});
    light_.resize(light_.size() + layers_);
    return slots_[i].cell;
}

void IrradianceSums::add(const IrradianceSamples& more) {
    std::vector<uint32_t> indices;  // Found first, so that the cache misses of each loop overlap.
    indices.reserve(more.samples.size());
    for (const auto& sample : more.samples) indices.push_back(find_or_add(sample));
    for (size_t i = 0; i < indices.size(); ++i) {
        if (indices[i] == none) continue;
        const auto& [key, position, normal, throughput] = more.samples[i];
        Cell& cell = cells_[indices[i]];
        cell.throughput = cell.throughput + cast<double>(throughput);
        cell.throughput_squares += square(mean(cast<double>(throughput)));
        cell.normal = cell.normal + normal;
        for (int axis = 0; axis < 3; ++axis) {
            if (component(position, axis) < component(cell.lowest[axis], axis)) cell.lowest[axis] = position;
            if (component(position, axis) > component(cell.highest[axis], axis)) cell.highest[axis] = position;
        }
        for (size_t layer = 0; layer < layers_; ++layer) {
            Rgb<double>& sum = light_[size_t{indices[i]} * layers_ + layer];
            sum = sum + cast<double>(more.light[i * layers_ + layer]);
        }
    }
}

std::vector<Segment> IrradianceSums::segments_of(const Cell& cell) {
    const Point<float> low = corner_of(cell.lowest), high = corner_of(cell.highest);
    const Vector<float> normal = normalize(cell.normal);
    const auto on_plane = [&](Point<float> corner) {
        float height = 0;  // Over the middle of the outermost samples.
        for (size_t axis = 0; axis < 3; ++axis)
            height += dot((corner - cell.lowest[axis]) + (corner - cell.highest[axis]), normal) / 6;
        return corner - normal * height;
    };
    // Above the surface, so that a curved or bumpy one does not hide its own points from each other.
    const Vector<float> lift = normal * (cell.size / 8);
    std::vector<Segment> segments;
    segments.reserve(3 + 8);
    for (size_t axis = 0; axis < 3; ++axis) segments.push_back({cell.lowest[axis] + lift, cell.highest[axis] + lift});
    const auto corner = [&](int bits) {
        return on_plane(
            {(bits & 1) != 0 ? high.x : low.x, (bits & 2) != 0 ? high.y : low.y, (bits & 4) != 0 ? high.z : low.z});
    };
    for (int bits = 0; bits < 8; ++bits) segments.push_back({corner(bits) + lift / 32, corner(7 - bits) + lift * 2});
    return segments;
}

IrradianceCache IrradianceSums::make_cache(float cell_scale, double fewest_samples,
                                           const OcclusionTest& is_blocked) const {
    std::vector<uint8_t> is_kept(cells_.size());
    tbb::parallel_for(size_t{0}, cells_.size(), [&](size_t i) {
        const Cell& cell = cells_[i];
        const bool has_enough = square(mean(cell.throughput)) > fewest_samples * cell.throughput_squares;
        is_kept[i] = has_enough && !is_blocked(segments_of(cell)) ? 1 : 0;
    });
    const auto count = static_cast<size_t>(std::ranges::count(is_kept, 1));
    IrradianceCache cache{.cell_scale = cell_scale, .light_groups = layers_ - 1};
    if (count == 0) return cache;
    cache.table.resize(std::bit_ceil(16 * count));
    cache.entries.resize(1);
    cache.parts.resize(size_t{3} * cache.light_groups);
    for (size_t i = 0; i < cells_.size(); ++i) {
        const Cell& cell = cells_[i];
        uint32_t& index = cache.table[cell.place & (cache.table.size() - 1)];
        if (is_kept[i] == 0 || index != 0) continue;  // The cell that came first is likely the more used.
        const auto radiance_of = [&](size_t layer) -> Rgb<float> {
            const Rgb<double> light = light_[i * layers_ + layer], weight = cell.throughput;
            const auto ratio = [](double a, double b) { return b > 0 ? static_cast<float>(a / b) : -1.0f; };
            return {ratio(light.r, weight.r), ratio(light.g, weight.g), ratio(light.b, weight.b)};
        };
        const Vector<float> margin = Vector<float>{1, 1, 1} * (cell.size / 4096);
        index = static_cast<uint32_t>(cache.entries.size());
        cache.entries.push_back(
            {radiance_of(0), cell.check, corner_of(cell.lowest) - margin, corner_of(cell.highest) + margin});
        for (size_t layer = 1; layer < layers_; ++layer) {
            const auto [r, g, b] = radiance_of(layer);
            cache.parts.insert(cache.parts.end(), {r, g, b});
        }
    }
    return cache;
}

}  // namespace glimt
