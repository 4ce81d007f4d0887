#pragma once

#include <cli/arguments.h>
#include <glimt/base/stopwatch.h>
#include <glimt/store/checkpoint.h>

namespace glimt::cli {

/// The scene's files, and every setting and flag that shapes its samples.
[[nodiscard]] Fingerprint job_of(const Scene& scene, Fingerprint sources, const Arguments& arguments);

/// Keeps a picture's checkpoint, if it has one.
class Checkpoints {
  public:
    /// With an empty path it saves nothing.
    Checkpoints(std::filesystem::path path, Fingerprint job, const Arguments& arguments);

    /// From the file, if it is there. Throws `Error` if that cannot lead to a picture of `most_samples`.
    [[nodiscard]] Accumulation start(const Renderer& renderer, const Request& request, int most_samples);

    /// A failure is only a warning, even under --strict, since the render can go on.
    void save_if_due(const Accumulation& accumulation);

    /// Unless the file has these samples. Throws `Error` if it cannot.
    void save(const Accumulation& accumulation);

  private:
    std::filesystem::path path_;
    Fingerprint job_;
    const Arguments& arguments_;
    int saved_samples_ = 0;
    double interval_;
    Stopwatch since_saved_;
    bool has_warned_ = false;
};

}  // namespace glimt::cli
