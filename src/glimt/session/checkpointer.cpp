#include <glimt/session/checkpointer.h>

#include <utility>

namespace glimt {

Checkpointer::Checkpointer(const Options& options, Fingerprint job, int saved_samples)
    : options_(options),
      job_(std::move(job)),
      saved_samples_(saved_samples),
      interval_(options.checkpoint_seconds.value_or(2)) {}

void Checkpointer::save_if_due(const Accumulation& accumulation, const Warn& report) {
    constexpr double longest_interval = 60, most_share_of_time = 0.01;
    if (since_saved_.seconds() < interval_) return;
    const Stopwatch saving;
    if (std::optional<Message> failure = save(accumulation); failure && !std::exchange(has_reported_, true)) {
        failure->cause += "; the render goes on, and will try again";
        report(*failure);
    }
    interval_ = options_.checkpoint_seconds.value_or(
        max(min(2 * interval_, longest_interval), saving.seconds() / most_share_of_time));
    since_saved_ = {};
}

std::optional<Message> Checkpointer::save(const Accumulation& accumulation) try {
    if (options_.checkpoint.empty() || (accumulation.samples == saved_samples_ && accumulation.film.is_ahead.empty()))
        return {};
    save_checkpoint(options_.checkpoint, accumulation, job_, options_.execution.accelerator);
    saved_samples_ = accumulation.samples;
    return {};
} catch (const Error& error) {
    return error.message();
}

}  // namespace glimt
