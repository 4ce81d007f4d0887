#include <glimt/render/tiles.h>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <numeric>

namespace glimt {
namespace {

/// The pixels of `region` whose centres the viewport covers.
Region covered(Region region, const Viewport<double>& viewport) {
    const auto border = [](double edge, int first, int count) {
        constexpr double rounding = 1e-9;  // Neighbours must agree on an edge that runs through centres.
        return static_cast<int>(clamp(std::ceil(edge - 0.5 - rounding), first, first + count));
    };
    const int x = border(viewport.x, region.x, region.width), y = border(viewport.y, region.y, region.height);
    return {x, y, border(viewport.x + viewport.width, region.x, region.width) - x,
            border(viewport.y + viewport.height, region.y, region.height) - y};
}

bool has_pixels(Region region) { return region.width > 0 && region.height > 0; }

void add_squares(const CompiledView& view, Region region, int side, std::vector<Tile>& tiles) {
    for (int y = 0; y < region.height; y += side) {
        for (int x = 0; x < region.width; x += side) {
            const Region pixels{region.x + x, region.y + y, min(side, region.width - x), min(side, region.height - y)};
            tiles.push_back({&view.rendered, &view.motion_keys, pixels, 0, 0});
        }
    }
}

/// The top view takes what it covers, and those below it share the four strips around that.
void add_tiles(std::span<const CompiledView> views, Region region, int side, std::vector<Tile>& tiles) {
    for (; !views.empty() && has_pixels(region); views = views.first(views.size() - 1)) {
        const Region taken = covered(region, views.back().exact.viewport);
        if (!has_pixels(taken)) continue;
        add_squares(views.back(), taken, side, tiles);
        const int right = taken.x + taken.width, bottom = taken.y + taken.height;
        for (const Region strip : {Region{region.x, region.y, region.width, taken.y - region.y},
                                   Region{region.x, taken.y, taken.x - region.x, taken.height},
                                   Region{right, taken.y, region.x + region.width - right, taken.height},
                                   Region{region.x, bottom, region.width, region.y + region.height - bottom}}) {
            add_tiles(views.first(views.size() - 1), strip, side, tiles);
        }
        return;
    }
}

}  // namespace

std::vector<Tile> cut_into_tiles(std::span<const CompiledView> views, Region region, int side) {
    std::vector<Tile> tiles;
    add_tiles(views, region, side, tiles);
    return tiles;
}

int usual_tile_side(int width, int height, int workers) {
    constexpr double tiles_per_worker = 32;
    return static_cast<int>(clamp(sqrt(static_cast<double>(width) * height / (tiles_per_worker * workers)), 1.0, 16.0));
}

TraceCounts trace_in_parallel(Isa isa, const World& world, TileQueue& queue, Film& film) {
    std::vector<TraceCounts> of_workers(tbb::this_task_arena::max_concurrency());
    tbb::parallel_for(size_t{0}, of_workers.size(),
                      [&](size_t i) { of_workers[i] = trace_tiles(isa, world, queue, film); });
    return std::accumulate(of_workers.begin(), of_workers.end(), TraceCounts{});
}

}  // namespace glimt
