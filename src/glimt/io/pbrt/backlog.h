#pragma once

#include <glimt/base/error.h>

#include <deque>
#include <functional>
#include <memory>
#include <set>
#include <string>

namespace glimt::pbrt {

/// Lets meshes and images load in parallel while parsing goes on, and hides that they did: results, warnings and
/// errors are steps that wait in file order until `finish` takes them on the calling thread.
class Backlog {
  public:
    using Step = std::function<void(const Warn&)>;

    Backlog();
    ~Backlog();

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
