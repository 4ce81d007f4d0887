#pragma once

#include <glimt/base/stopwatch.h>
#include <glimt/session/options.h>
#include <glimt/store/checkpoint.h>

namespace glimt {

/// Decides when a render's checkpoint is saved. Without one in the options, it saves nothing.
class Checkpointer {
  public:
    /// `saved_samples` are those that the file has already.
    Checkpointer(const Options& options, Fingerprint job, int saved_samples);

    /// A failure goes to `report`, once, since the render can go on.
    void save_if_due(const Accumulation& accumulation, const Warn& report);

    /// Unless the file has these samples. Says why if it cannot.
    std::optional<Message> save(const Accumulation& accumulation);

  private:
    const Options& options_;
    Fingerprint job_;
    int saved_samples_;
    double interval_;
    Stopwatch since_saved_;
    bool has_reported_ = false;
};

}  // namespace glimt
