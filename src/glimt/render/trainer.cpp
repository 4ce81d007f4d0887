#include <glimt/learn/ears.h>
#include <glimt/render/arena.h>
#include <glimt/render/trainer.h>
#include <glimt/sampling/hash.h>

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>

#include <atomic>
#include <bit>

namespace glimt {
namespace {

struct Iteration {
    double paths;
    /// It is run when the picture is about to have this many paths.
    double due;
};

constexpr std::array iterations{Iteration{0x1p14, 0x1p17}, Iteration{0x1p16, 0x1p19}, Iteration{0x1p18, 0x1p21},
                                Iteration{0x1p20, 0x1p25}};

/// The sample before which it is run. A power of two keeps the samples between iterations stratified.
int sample_after(const Iteration& iteration, const ImageSettings& image) {
    return static_cast<int>(std::bit_floor(static_cast<uint32_t>(iteration.due / image.width / image.height)));
}

size_t iterations_before(const ImageSettings& image, int sample) {
    return std::ranges::count_if(iterations, [&](const Iteration& it) { return sample_after(it, image) <= sample; });
}

/// Few enough that their records stay in the CPU's cache.
constexpr uint32_t paths_per_tile = 2048;

/// Parts of the frame, each with its share of the paths.
std::vector<Tile> training_tiles(const Renderer& renderer, double paths) {
    const ImageSettings& image = renderer.scene().image;
    const double per_pixel = paths / image.width / image.height;
    const int side = static_cast<int>(max(sqrt(paths_per_tile / per_pixel), 1.0));
    std::vector<Tile> tiles;
    for (Tile tile : cut_into_tiles(renderer.compiled().views, {0, 0, image.width, image.height}, side)) {
        const auto count = static_cast<uint32_t>(std::ceil(per_pixel * tile.pixels.width * tile.pixels.height));
        for (; tile.first_sample < count; tile.first_sample += paths_per_tile) {
            tile.sample_count = min(count - tile.first_sample, paths_per_tile);
            tiles.push_back(tile);
        }
    }
    return tiles;
}

}  // namespace

uint64_t Trainer::train_for(const Renderer& renderer, int sample, const Cancellation& is_cancelled) {
    uint64_t rays = 0;
    while (caches_.size() < iterations_before(renderer.scene().image, sample) && !(is_cancelled && is_cancelled())) {
        rays += arena_for(renderer.execution()).execute([&] { return run_iteration(renderer, is_cancelled); });
    }
    return rays;
}

const RadianceCache* Trainer::cache_for(const ImageSettings& image, int sample) const {
    const size_t count = iterations_before(image, sample);
    return count == 0 || caches_.at(count - 1).entries.empty() ? nullptr : &caches_[count - 1];
}

int Trainer::next_iteration(const ImageSettings& image, int sample) {
    const size_t count = iterations_before(image, sample);
    return count < iterations.size() ? sample_after(iterations[count], image) : std::numeric_limits<int>::max();
}

uint64_t Trainer::run_iteration(const Renderer& renderer, const Cancellation& is_cancelled) {
    using Samples = std::vector<TrainingSample>;
    const bool is_first = caches_.empty();
    RadianceCache cache = is_first ? RadianceCache{} : caches_.back();
    TrainingStatistics statistics = statistics_;
    const std::vector<Tile> tiles = training_tiles(renderer, iterations[caches_.size()].paths);
    World world = renderer.world();
    world.seed ^= uint64_t{hash(static_cast<uint32_t>(caches_.size() + 1))} << 32;

    const double units = renderer.make_film({}).units_per_radiance;
    tbb::enumerable_thread_specific<TrainingPaths> paths_of_workers(
        [&] { return make_training_paths(paths_per_tile, units); });
    std::atomic<uint64_t> rays = 0;
    size_t taken = 0;
    const auto hand_out = [&](tbb::flow_control& control) {
        if (taken < tiles.size() && !(is_cancelled && is_cancelled())) return taken++;
        control.stop();
        return taken;
    };
    const auto trace = [&](size_t tile) {
        TrainingPaths& paths = paths_of_workers.local();
        World own = world;
        own.training_vertices = paths.vertices.data();
        TileQueue queue({&tiles[tile], 1});
        rays += trace_tiles(renderer.execution().isa, own, queue, paths.film).rays;
        Samples samples = collect_samples(paths, tiles[tile].sample_count);
        if (!is_first) find_cells(samples, cache.cells);
        return samples;
    };
    Samples without_cells;  // The first iteration builds the tree from them.
    const auto keep = [&](const Samples& samples) {
        if (is_first) {
            without_cells.insert(without_cells.end(), samples.begin(), samples.end());
        } else {
            add(statistics, samples);
        }
    };
    tbb::parallel_pipeline(size_t{2} * tbb::this_task_arena::max_concurrency(),
                           tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, hand_out) &
                               tbb::make_filter<size_t, Samples>(tbb::filter_mode::parallel, trace) &
                               tbb::make_filter<Samples, void>(tbb::filter_mode::serial_in_order, keep));
    if (taken < tiles.size()) return rays;
    if (is_first) {
        cache.cells = cell_tree_for(without_cells);
        find_cells(without_cells, cache.cells);
        add(statistics, without_cells);
    }
    fit_cache(cache, statistics);
    statistics_ = std::move(statistics);
    caches_.push_back(std::move(cache));
    return rays;
}

}  // namespace glimt
