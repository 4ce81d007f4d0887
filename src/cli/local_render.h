#pragma once

#include <cli/batch.h>
#include <cli/files/outputs.h>
#include <glimt/base/stopwatch.h>

namespace glimt::cli {

/// The terminal's side of renders in this process: signals, progress, messages, the output files and --stats.
class LocalRender {
  public:
    explicit LocalRender(const Arguments& arguments) : arguments_(arguments) {}

    /// Renders one picture of a batch, writes it, and returns it. `callbacks` may ask for frames.
    Picture run(const Batch& batch, const BatchItem& item, const Outputs& outputs, Callbacks callbacks = {});

    /// If --stats is given. A stopped render that has left an earlier picture in place leaves its statistics too.
    void write_statistics() const;

    Stopwatch clock;
    double load_seconds = 0;

  private:
    /// Gives the warnings of a run once, and clears up after a killed one.
    void before_tracing(const Scene& scene, const BatchItem& item, const Outputs& outputs);
    void write(const Rendering& rendering, const Outputs::Paths& paths) const;

    const Arguments& arguments_;
    /// The times and counts are sums over the pictures, and the samples are those of the last.
    Statistics total_;
    int pictures_ = 0;
    std::set<std::string> warned_;
    Leftovers leftovers_;
    bool has_left_outputs_ = false;
};

}  // namespace glimt::cli
