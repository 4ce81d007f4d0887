#pragma once

#include <glimt/integrator/kernel.h>
#include <glimt/render/stage.h>

#include <functional>
#include <vector>

namespace glimt {

/// Hears what share of some work is done, from 0 to 1. It is called from one thread at a time, and must not throw.
using Progress = std::function<void(double done)>;

/// Cuts what each view draws of a region into squares, smaller at right and bottom edges. Pixels that no view draws
/// are in no tile. Their samples are still to be set.
[[nodiscard]] std::vector<Tile> cut_into_tiles(std::span<const StagedView> views, Region region, int side);

/// A tile size that leaves every worker many tiles.
[[nodiscard]] int usual_tile_side(int width, int height, int workers);

/// Traces the tiles on every worker of the calling thread's arena.
TraceCounts trace_in_parallel(Isa isa, const World& world, std::span<const Tile> tiles, Film& film,
                              const Progress& progress);

}  // namespace glimt
