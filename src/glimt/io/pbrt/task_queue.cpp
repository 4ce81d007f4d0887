#include <glimt/io/pbrt/task_queue.h>

#include <oneapi/tbb/task_group.h>

#include <exception>
#include <utility>

namespace glimt::pbrt {

struct TaskQueue::Tasks {
    /// Isolated, so that no slot is left empty when a caller's own tasks are cancelled.
    tbb::task_group_context context{tbb::task_group_context::isolated};
    tbb::task_group group{context};
};

TaskQueue::TaskQueue() : tasks_(std::make_unique<Tasks>()) {}

TaskQueue::~TaskQueue() { tasks_->group.wait(); }

void TaskQueue::warn(Location location, std::string cause, std::string fix) {
    if (!causes_.insert(cause).second) return;
    defer([message = Message{std::move(location), std::move(cause), std::move(fix)}](const Warn& warn) {
        warn(message);
    });
}

void TaskQueue::defer(Step step) { steps_.push_back(std::move(step)); }

void TaskQueue::start(std::function<Step()> task) {
    tasks_->group.run([&slot = steps_.emplace_back(), task = std::move(task)] {
        try {
            slot = task();
        } catch (...) {
            slot = [error = std::current_exception()](const Warn&) { std::rethrow_exception(error); };
        }
    });
}

void TaskQueue::finish(const Warn& warn) {
    tasks_->group.wait();
    causes_.clear();
    const Warn warn_once = [&](const Message& message) {
        if (causes_.insert(message.cause).second) warn(message);
    };
    for (const Step& step : std::exchange(steps_, {})) step(warn_once);
}

}  // namespace glimt::pbrt
