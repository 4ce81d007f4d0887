#pragma once

// Pictures that other processes render. How the chunks get there and back is the caller's business: see
// docs/clusters.md.

#include <glimt/session/session.h>
#include <glimt/store/shard_folder.h>

namespace glimt {

/// The side that splits a batch into shards, and merges them.
class Coordinator {
  public:
    /// The options must be prepared. Throws `Error` for a frame out of range, an option that a cluster cannot take, or
    /// a denoiser that is missing.
    Coordinator(Session& session, const Options& wanted, std::vector<BatchItem> batch);

    /// What the workers need. The caller may take them.
    Chunks scene, options;

    [[nodiscard]] const std::vector<BatchItem>& batch() const { return batch_; }
    [[nodiscard]] bool has_checkpoint() const { return checkpoint_ != nullptr; }

    /// The shards to render of each picture, if it is best cut into about `count`. A checkpoint decides the count, and
    /// spares those that it has.
    [[nodiscard]] std::vector<Shard> shards(int count) const;

    /// Saves what `render_shard` gave in the checkpoint, if there is one. Throws `Error` if that is of another job.
    void keep(ChunksView result, const Warn& warn);

    /// Unlocks the checkpoint.
    void close() { checkpoint_.reset(); }

    /// The picture, from what `render_shard` gave for each of those shards, and denoised here. It passes on each of the
    /// workers' warnings once.
    [[nodiscard]] Rendering merge(std::span<const std::vector<std::string_view>> results, const Warn& warn) const;

  private:
    std::vector<BatchItem> batch_;
    std::vector<std::string> input_files_;
    /// 1 if the time or the noise ends a picture.
    int most_shards_ = 1;
    std::unique_ptr<ShardFolder> checkpoint_;
    std::unique_ptr<Denoiser> denoiser_;
};

/// The side that renders. It takes the coordinator's options, but has its own threads and instruction set.
class Worker {
  public:
    explicit Worker(ChunksView scene) : session_(Session::unpack(scene)) {}

    void set_options(ChunksView options, int threads);

    /// See `Session::light_paths_per_sample`.
    [[nodiscard]] double light_paths_per_sample(const BatchItem& item);

    [[nodiscard]] Chunks render_shard(const BatchItem& item, Shard shard);

  private:
    std::unique_ptr<Session> session_;
    Options options_;
};

}  // namespace glimt
