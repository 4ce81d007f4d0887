#pragma once

// Pictures that other processes render. How the chunks get there and back is the caller's business: see
// docs/clusters.md.

#include <glimt/session/session.h>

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

    /// The most shards that are worth making of one picture: 1 if the time or the noise ends it.
    [[nodiscard]] int most_shards() const { return most_shards_; }

    /// The picture, from what `render_shard` gave for each of its shards, and denoised here. It passes on each of the
    /// workers' warnings once.
    [[nodiscard]] Rendering merge(std::span<const std::vector<std::string_view>> results, const Warn& warn) const;

  private:
    std::vector<BatchItem> batch_;
    std::vector<std::string> input_files_;
    int most_shards_ = 1;
    std::unique_ptr<Denoiser> denoiser_;
};

/// The side that renders. It takes the coordinator's options, but has its own threads and instruction set.
class Worker {
  public:
    explicit Worker(ChunksView scene) : session_(Session::unpack(scene)) {}

    void set_options(ChunksView options, int threads);

    [[nodiscard]] Chunks render_shard(const BatchItem& item, Shard shard);

  private:
    std::unique_ptr<Session> session_;
    Options options_;
};

}  // namespace glimt
