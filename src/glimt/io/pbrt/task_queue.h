#pragma once

#include <glimt/base/error.h>

#include <deque>
#include <functional>
#include <memory>
#include <set>
#include <string>

namespace glimt::pbrt {

/// Loads meshes and images in parallel while parsing goes on. Results, warnings and errors are queued as steps in file
/// order, and `finish` runs them on the calling thread, so the outcome is that of a serial load.
class TaskQueue {
  public:
    using Step = std::function<void(const Warn&)>;

    TaskQueue();
    ~TaskQueue();

    /// Only the first warning with a given cause is kept.
    void warn(Location location, std::string cause, std::string fix = {});
    [[nodiscard]] bool has_warned(const std::string& cause) const { return causes_.contains(cause); }
    void defer(Step step);
    /// Runs `task` on any thread and defers the step that it returns, or the exception that it throws.
    void start(std::function<Step()> task);
    void finish(const Warn& warn);

  private:
    struct Tasks;

    std::set<std::string> causes_;
    /// A deque, so that a running task's slot stays where it is.
    std::deque<Step> steps_;
    std::unique_ptr<Tasks> tasks_;
};

}  // namespace glimt::pbrt
