#pragma once

#include <glimt/integrator/kernel.h>
#include <glimt/render/compiled_scene.h>

#include <tbb/task_group.h>

#include <functional>
#include <mutex>
#include <vector>

namespace glimt {

/// Hears what share of some work is done, from 0 to 1. It is called from one thread at a time. If it throws, the
/// work is abandoned.
using Progress = std::function<void(double done)>;

/// Says whether to stop. Once it says yes, it must go on doing so. It is called often, from one thread at a time.
using Cancellation = std::function<bool()>;

/// Cuts what each view draws of a region into squares, smaller at right and bottom edges. Pixels that no view draws
/// are in no tile. Their samples are still to be set.
[[nodiscard]] std::vector<Tile> cut_into_tiles(std::span<const CompiledView> views, Region region, int side);

/// A tile size that leaves every worker many tiles.
[[nodiscard]] int usual_tile_side(int width, int height, int workers);

/// Hands out tiles to any number of workers.
class TileQueue final : public TileSource {
  public:
    explicit TileQueue(std::span<const Tile> tiles, Progress progress = {}, Cancellation is_cancelled = {})
        : tiles_(tiles), progress_(std::move(progress)), is_cancelled_(std::move(is_cancelled)) {}

    const Tile* next() override {
        const std::scoped_lock lock(mutex_);
        if (taken_ == tiles_.size() || tbb::is_current_task_group_canceling()) return nullptr;
        if (is_cancelled_ && is_cancelled_()) return nullptr;
        if (progress_) progress_(static_cast<double>(taken_) / static_cast<double>(tiles_.size()));
        return &tiles_[taken_++];
    }

    [[nodiscard]] std::span<const Tile> taken() const { return tiles_.first(taken_); }

  private:
    std::span<const Tile> tiles_;
    Progress progress_;
    Cancellation is_cancelled_;
    std::mutex mutex_;
    size_t taken_ = 0;
};

/// Traces the tiles on every worker of the calling thread's arena.
TraceCounts trace_in_parallel(Isa isa, const World& world, TileQueue& queue, Film& film);

}  // namespace glimt
