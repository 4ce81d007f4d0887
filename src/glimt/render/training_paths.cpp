#include <glimt/render/training_paths.h>

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>

namespace glimt {
namespace {

/// Few enough that their records stay in the CPU's cache.
constexpr uint32_t paths_per_tile = 2048;

/// Each covers a whole view, so that none comes before another in the order of the paths.
std::vector<Tile> training_tiles(const Renderer& renderer, double paths) {
    const ImageSettings& image = renderer.scene().image;
    const double per_pixel = paths / image.width / image.height;
    const int side = max(image.width, image.height);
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

bool trace_training_paths(const Renderer& renderer, const World& world, double paths, const Cancellation& is_cancelled,
                          const std::function<void(TrainingPaths&, TrainingTile&)>& collect,
                          const std::function<void(const TrainingTile&)>& keep) {
    const std::vector<Tile> tiles = training_tiles(renderer, paths);
    const double units = renderer.make_film({}).units_per_radiance;
    const uint32_t light_groups = world.fills_irradiance ? world.irradiance->light_groups : 0;
    tbb::enumerable_thread_specific<TrainingPaths> paths_of_workers(
        [&] { return make_training_paths(paths_per_tile, units, light_groups); });
    size_t taken = 0;
    const auto hand_out = [&](tbb::flow_control& control) {
        if (taken < tiles.size() && !(is_cancelled && is_cancelled())) return taken++;
        control.stop();
        return taken;
    };
    const auto trace = [&](size_t index) {
        TrainingPaths& records = paths_of_workers.local();
        TrainingTile tile{tiles[index].sample_count};
        World own = world;
        own.training_vertices = records.vertices.data();
        own.pilot_samples = &tile.merges;
        TileQueue queue({&tiles[index], 1});
        tile.rays = trace_tiles(renderer.execution().isa, own, queue, records.film).rays;
        collect(records, tile);
        return tile;
    };
    tbb::parallel_pipeline(size_t{2} * tbb::this_task_arena::max_concurrency(),
                           tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, hand_out) &
                               tbb::make_filter<size_t, TrainingTile>(tbb::filter_mode::parallel, trace) &
                               tbb::make_filter<TrainingTile, void>(tbb::filter_mode::serial_in_order, keep));
    return taken == tiles.size();
}

}  // namespace glimt
