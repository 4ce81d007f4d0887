#pragma once

#include <glimt/base/stopwatch.h>

namespace glimt::cli {

/// Shows progress and the time left on standard error: as a bar on a terminal, and as plain lines elsewhere.
class ProgressDisplay {
  public:
    ProgressDisplay();

    /// `done` runs from 0 to 1. At 1 the bar is taken away.
    void show(double done);

  private:
    bool on_terminal_;
    Stopwatch clock_;
    double shown_at_ = 0, shown_done_ = 0;
};

}  // namespace glimt::cli
