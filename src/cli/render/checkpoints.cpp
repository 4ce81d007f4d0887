#include <cli/input.h>
#include <cli/log.h>
#include <cli/render/checkpoints.h>
#include <glimt/base/files.h>
#include <glimt/base/text.h>

#include <fmt/format.h>

namespace glimt::cli {

Fingerprint job_of(const Scene& scene, Fingerprint sources, const Arguments& arguments) {
    Fingerprint job = std::move(sources);
    job.merge(fingerprint_of(scene.image));
    const auto note = [&](const char* flag, const auto& value) {
        if (value) job[flag] = fmt::to_string(*value);
    };
    note("--noise", arguments.noise);
    note("--env-rotate", arguments.environment_degrees);
    note("--env-strength", arguments.environment_strength);
    note("--smooth", arguments.model.smooth_degrees);
    note("--scene", arguments.model.scene);
    note("--variant", arguments.model.variant);
    note("--animation", arguments.model.animation);
    if (arguments.camera || arguments.all_cameras) job["--camera"] = scene.cameras.front().name;
    if (arguments.turntable)
        job["--turntable"] = fmt::format("{} s", *arguments.turntable / scene.image.frames_per_second);
    if (const auto& view = arguments.view) job["--view"] = fmt::format("{},{}", view->azimuth, view->elevation);
    if (const auto& up = arguments.up) job["--up"] = fmt::format("{},{},{}", up->x, up->y, up->z);
    if (const auto& shard = arguments.shard) job["--shard"] = fmt::format("{}/{}", shard->number, shard->count);
    if (arguments.environment_file) job["--env"] = "given";
    if (arguments.no_ground) job["--no-ground"] = "given";
    if (arguments.no_learning) job["--no-learning"] = "given";
    if (arguments.ignore_lights) job["--ignore-lights"] = "given";
    return job;
}

Checkpoints::Checkpoints(std::filesystem::path path, Fingerprint job, const Arguments& arguments)
    : path_(std::move(path)),
      job_(std::move(job)),
      arguments_(arguments),
      interval_(arguments.checkpoint_seconds.value_or(2)) {}

Accumulation Checkpoints::start(const Renderer& renderer, const Request& request, int most_samples) {
    if (path_.empty() || !exists(path_)) return start_accumulation(renderer, request);

    Accumulation accumulation = load_checkpoint(path_, renderer, request, job_, warning_handler(arguments_));
    saved_samples_ = accumulation.samples;
    if (saved_samples_ > most_samples) {
        throw Error({path_.string()},
                    fmt::format("the checkpoint has {} samples a pixel, more than the {} asked for", saved_samples_,
                                most_samples),
                    fmt::format("give --spp {} or more", saved_samples_));
    }
    if (!arguments_.quiet) {
        log_line("going on from {}, which has {} samples a pixel", printable(path_.string()), saved_samples_);
    }
    return accumulation;
}

void Checkpoints::save_if_due(const Accumulation& accumulation) {
    constexpr double longest_interval = 60, most_share_of_time = 0.01;
    if (since_saved_.seconds() < interval_) return;
    const Stopwatch saving;
    try {
        save(accumulation);
    } catch (const Error& error) {
        Message message = error.message();
        message.cause += "; the render goes on, and will try again";
        // Not even --strict is worth the render. The last save decides the exit status.
        if (!std::exchange(has_warned_, true)) log_line("{}", to_string(message, "warning"));
    }
    interval_ = arguments_.checkpoint_seconds.value_or(
        max(min(2 * interval_, longest_interval), saving.seconds() / most_share_of_time));
    since_saved_ = {};
}

void Checkpoints::save(const Accumulation& accumulation) {
    if (path_.empty() || accumulation.samples == saved_samples_) return;
    save_checkpoint(path_, accumulation, job_, arguments_.execution.accelerator);
    saved_samples_ = accumulation.samples;
}

}  // namespace glimt::cli
