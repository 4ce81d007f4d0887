#pragma once

#include <cli/render/outputs.h>
#include <glimt/base/stopwatch.h>
#include <glimt/image/denoise.h>
#include <glimt/render/accumulation.h>
#include <glimt/store/fingerprint.h>

namespace glimt::cli {

/// What --stats reports, summed over the pictures of a run.
struct Statistics {
    Stopwatch total;
    double load = 0, build = 0, render = 0, develop = 0, denoise = 0, write = 0;
    TraceCounts counts;
    /// Of the last picture.
    int samples = 0;
    double mean_samples = 0;
    int pictures = 0;
};

/// Someone who looks on, as the preview does.
struct Onlooker {
    /// Passes to gather for them, which are not written.
    std::set<Pass> passes{};
    /// They hear of each round, and of how much is done. If they say no, the picture is dropped.
    std::function<bool(const Accumulation&, double done)> after_round{};
};

/// Takes pictures, from the first sample to the files, as the flags ask.
class Photographer {
  public:
    /// Throws `Error` for what is sure to fail later, such as a denoiser that is missing.
    explicit Photographer(const Arguments& arguments);

    /// Returns what it wrote, if anything. The caller holds the checkpoint's lock.
    std::optional<Picture> take(const Renderer& renderer, const Shot& shot, const Outputs& outputs,
                                const Onlooker& onlooker = {});

    /// If --stats is given. A stopped render that has left an earlier picture in place leaves its statistics too.
    void write_statistics() const;

    Statistics statistics;
    /// The plan's, for checkpoints and shards.
    Fingerprint sources;

  private:
    /// Checks that the scene has its files, gives the warnings of a run once, and clears up after a killed one.
    void prepare(const Scene& scene, const Shot& shot, const Outputs& outputs);
    [[nodiscard]] Fingerprint job_for(const Scene& scene) const;
    /// Develops the picture and writes it.
    Picture deliver(Accumulation accumulation, const Renderer& renderer, const Outputs::Paths& outputs,
                    bool is_stopped);

    const Arguments& arguments_;
    Request request_;
    std::unique_ptr<Denoiser> denoiser_;
    Leftovers leftovers_;
    /// Of the last picture.
    double tracing_seconds_ = 0;
    bool has_left_outputs_ = false;
};

}  // namespace glimt::cli
