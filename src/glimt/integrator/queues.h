#pragma once

// A worker's queues hold about a thousand paths, few enough to stay in its core's cache.

#include <glimt/integrator/path.h>

namespace glimt::inline GLIMT_ISA {

inline constexpr uint32_t wavefront_size = 1024;

/// Rays, each with a record of what it is for.
template <template <class> class Record>
struct RayQueue {
    alignas(64) std::array<Query<float>, wavefront_size + 1> queries;
    alignas(64) std::array<Record<float>, wavefront_size + 1> records;
    uint32_t size = 0;

    void push(const Query<Float>& query, const Record<Float>& record, Bool keep) {
        append(&queries[size], query, keep);
        append(&records[size], record, keep);
        size += __builtin_popcount(bits(keep));
    }

    [[nodiscard]] std::span<const Query<float>> rays() const { return {queries.data(), size}; }
};

/// Rays that wait for their turn. Splitting can make many, and taking the newest first keeps them few.
template <template <class> class Record>
class RayStack {
  public:
    void push(const Record<Float>& rays, Bool keep) {
        if (size_ + lane_count >= rays_.size()) [[unlikely]] {
            grow();
        }
        append(&rays_[size_], rays, keep);
        size_ += __builtin_popcount(bits(keep));
    }

    /// Removes the newest, up to that many. What it gives holds until the next `push`.
    std::span<const Record<float>> take(uint32_t most) {
        const uint32_t count = min(size_, most);
        size_ -= count;
        return {rays_.data() + size_, count};
    }

    /// Moves as many to an empty queue as it can hold, and gives them as `take` does.
    std::span<const Record<float>> fill(RayQueue<Path>& queue) {
        const std::span taken = take(wavefront_size);
        queue.size = static_cast<uint32_t>(taken.size());
        for (uint32_t i = 0; i < queue.size; ++i) {
            queue.queries[i] = taken[i].query;
            queue.records[i] = taken[i].path;
        }
        return taken;
    }

    [[nodiscard]] std::span<const Record<float>> waiting() const { return {rays_.data(), size_}; }

  private:
    [[gnu::noinline]] void grow() { rays_.resize(2 * rays_.size() + wavefront_size + lane_count); }

    std::vector<Record<float>> rays_;
    uint32_t size_ = 0;
};

/// Paths for one vector of lanes. Idle lanes repeat a busy one, so they need no care until results are written.
struct Batch {
    Uint index;
    Bool is_busy;
};

/// The places in a queue of the paths that need the same work.
class Bin {
  public:
    /// Without a branch, since the answer is as good as random.
    void push_if(bool wanted, uint32_t index) {
        indices_[size_] = index;
        size_ += wanted ? 1 : 0;
    }

    /// Calls `work(batch)` for all of them, and empties the bin.
    void drain(auto work) {
        for (uint32_t first = 0; first < size_; first += lane_count) {
            Uint index;
            std::memcpy(&index, &indices_[first], sizeof(index));
            const Bool is_busy = lane_numbers() < size_ - first;
            work(Batch{select(is_busy, index, indices_[first]), is_busy});
        }
        size_ = 0;
    }

  private:
    std::array<uint32_t, wavefront_size + lane_count> indices_;
    uint32_t size_ = 0;
};

/// Calls `visit(lane, index)` for the paths of a batch that are `wanted`.
void for_each_path(Batch batch, Bool wanted, auto visit) {
    for_each_lane(batch.is_busy && wanted, [&](int i) { visit(i, lane(batch.index, i)); });
}

}  // namespace glimt::inline GLIMT_ISA
