#pragma once

// Pictures that other processes render. How the parcels get there and back is the caller's business: see
// docs/clusters.md.

#include <glimt/session/session.h>

namespace glimt {

/// The side that wants the pictures.
class Commission {
  public:
    /// Throws `Error` for a frame out of range, or a denoiser that is missing. `input_files` go into each `Rendering`.
    Commission(const Input& input, const Settings& wanted, std::vector<Shot> shots,
               std::vector<std::string> input_files = {});

    /// What the workers need. The caller may take them.
    Parcel scene, settings;

    [[nodiscard]] const std::vector<Shot>& shots() const { return shots_; }

    /// The most shards that are worth making of one picture: 1 if the time or the noise ends it.
    [[nodiscard]] int most_shards() const { return most_shards_; }

    /// The picture, from what `render_shard` gave for each of its shards, and denoised here. It passes on each of the
    /// workers' warnings once.
    [[nodiscard]] Rendering assemble(std::span<const std::vector<std::string_view>> results, const Warn& warn) const;

  private:
    std::vector<Shot> shots_;
    std::vector<std::string> input_files_;
    int most_shards_ = 1;
    std::unique_ptr<Denoiser> denoiser_;
};

/// The side that renders. It takes the commission's settings, but has its own threads and instruction set.
class Contractor {
  public:
    explicit Contractor(ParcelView scene) : scene_(LiveScene::unpack(scene)) {}

    void take_settings(ParcelView settings, int threads);

    [[nodiscard]] Parcel render_shard(const Shot& shot, Shard shard);

  private:
    std::unique_ptr<LiveScene> scene_;
    Settings settings_;
};

}  // namespace glimt
