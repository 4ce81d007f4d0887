#include <cli/input.h>
#include <cli/interrupts.h>
#include <cli/log.h>
#include <cli/output.h>
#include <cli/render/checkpoints.h>
#include <cli/render/photographer.h>
#include <cli/render/progress.h>
#include <cli/rescue.h>
#include <glimt/base/files.h>
#include <glimt/base/json.h>
#include <glimt/base/text.h>
#include <glimt/image/write.h>
#include <glimt/inspect/diagnosis.h>
#include <glimt/render/develop.h>
#include <glimt/scene/missing.h>
#include <glimt/session/rendering.h>
#include <glimt/store/shards.h>

#include <fmt/format.h>
#include <sys/resource.h>

namespace glimt::cli {
namespace {

uint64_t peak_memory_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
#if defined(__APPLE__)
    return usage.ru_maxrss;
#else
    return uint64_t{1024} * usage.ru_maxrss;
#endif
}

std::string samples_in_words(const Accumulation& accumulation) {
    if (!accumulation.request.noise) return fmt::format("{} samples a pixel", accumulation.samples);
    const double noisy = 100 * share_still_noisy(accumulation);
    return fmt::format("{:.1f} samples a pixel on average and {} at most{}", mean_samples(accumulation),
                       accumulation.samples,
                       noisy > 0 ? fmt::format(", {:.3g}% of the pixels still noisier than asked", noisy) : "");
}

/// Whether tracing it took a while, and some fifty times as long as writing it would.
bool is_worth_a_backup(const Picture& picture, double seconds) {
    return seconds > 1 + 1e-5 * static_cast<double>(pixel_count(picture.color));
}

void write_shard(const std::filesystem::path& output, const std::string& contents) try {
    write_file(output, contents);
} catch (const Error&) {
    write_elsewhere(output, [&](const std::filesystem::path& path) { write_file(path, contents); });
    throw;
}

}  // namespace

Photographer::Photographer(const Arguments& arguments)
    : arguments_(arguments),
      request_(request_of(arguments)),
      denoiser_(arguments.denoise && !arguments.shard ? std::make_unique<Denoiser>(arguments.execution.threads)
                                                      : nullptr) {
    // A slip in a name need not wait for the scene to load.
    if (!arguments.stats.empty()) check_writable(arguments.stats);
    if (arguments.all_cameras) return;
    if (!arguments.checkpoint.empty()) check_writable(arguments.checkpoint);
    std::ranges::for_each(arguments.outputs, arguments.shard ? check_writable : check_image_path);
}

void Photographer::prepare(const Scene& scene, const Shot& shot, const Outputs& outputs) {
    const bool is_first = statistics.pictures == 0;
    if (is_first || !arguments_.allow_missing)
        check_missing(missing_files(scene), arguments_.allow_missing, warning_handler(arguments_));
    if (is_first) outputs.announce();
    if (is_first && !arguments_.shard) warn_of_lost_alpha(outputs.outputs_of(shot), finish_of(scene.image), arguments_);
    if (arguments_.checkpoint.empty()) return;
    leftovers_.remove(outputs.checkpoint_of(shot));
    for (const std::filesystem::path& output : outputs.outputs_of(shot)) {
        for (const std::filesystem::path& file : outputs.files_of(output)) leftovers_.remove(file);
    }
}

std::optional<Picture> Photographer::take(const Renderer& renderer, const Shot& shot, const Outputs& outputs,
                                          const Onlooker& onlooker) {
    const Scene& scene = renderer.scene();
    prepare(scene, shot, outputs);
    const GentleInterrupts gentle;
    Stopwatch step;
    Request gathered = request_;
    gathered.passes.insert(onlooker.passes.begin(), onlooker.passes.end());
    Checkpoints checkpoints(outputs.checkpoint_of(shot), job_for(scene), arguments_);
    Accumulation accumulation = checkpoints.start(renderer, gathered, most_samples(arguments_, scene));

    ProgressDisplay display;
    double share_done = 0;
    bool is_wanted = true;
    const auto show = [&](double done) {
        share_done = done;
        if (!arguments_.quiet) display.show(done);
    };
    const auto after_round = [&] {
        checkpoints.save_if_due(accumulation);
        if (onlooker.after_round) is_wanted = onlooker.after_round(accumulation, share_done);
        return is_wanted && !is_interrupted();
    };
    accumulate(accumulation, renderer,
               {.samples = most_samples(arguments_, scene),
                .seconds = arguments_.seconds.value_or(infinity<double>),
                .round_seconds = min(arguments_.checkpoint_seconds.value_or(1), onlooker.after_round ? 0.25 : 1),
                .progress = show,
                .after_round = after_round});
    tracing_seconds_ = step.lap();
    statistics.render += tracing_seconds_;
    statistics.counts = statistics.counts + accumulation.counts;
    if (!is_wanted || (onlooker.after_round && !onlooker.after_round(accumulation, 1))) return {};

    // Neither is lost because the other cannot be written.
    std::optional<Message> failure;
    try {
        checkpoints.save(accumulation);
    } catch (const Error& error) {
        failure = error.message();
    }
    statistics.write += step.lap();
    const Region region = accumulation.region;
    const Quality quality{accumulation.samples, static_cast<size_t>(region.width) * region.height};
    const bool is_stopped =
        is_interrupted() && quality.samples < most_samples(arguments_, scene) && share_still_noisy(accumulation) > 0;
    std::optional<Picture> picture;
    if (!is_stopped) {
        picture = deliver(std::move(accumulation), renderer, outputs.for_finished(shot), false);
        outputs.remove_partials(shot, quality);
    } else if (!arguments_.shard) {
        const Outputs::Paths paths = outputs.for_stopped(shot, quality);
        has_left_outputs_ = paths != outputs.outputs_of(shot);
        picture = deliver(std::move(accumulation), renderer, paths, true);
    } else {
        has_left_outputs_ = true;
        if (!arguments_.quiet) log_line("the shard is unfinished, so it is not written");
    }
    if (failure) throw Error(*failure);
    return picture;
}

Picture Photographer::deliver(Accumulation accumulation, const Renderer& renderer, const Outputs::Paths& outputs,
                              bool is_stopped) {
    Stopwatch step;
    Picture picture;
    try {
        picture = develop(accumulation, renderer, request_);
    } catch (const std::bad_alloc&) {
        if (!arguments_.shard) write_aside(develop(accumulation, renderer, {}), outputs, "color");
        throw;
    }
    if (is_stopped) note_stop(picture);
    const std::vector<Message> findings = diagnose(picture, accumulation, renderer);
    statistics.develop += step.lap();
    statistics.samples = accumulation.samples;
    statistics.mean_samples = mean_samples(accumulation);
    ++statistics.pictures;
    const std::string samples = samples_in_words(accumulation);
    accumulation = {};  // Its memory is better spent on denoising and encoding.

    if (arguments_.shard) {
        Fingerprint job = job_for(renderer.scene());
        job["--spp"] = std::to_string(statistics.samples);
        if (request_.passes.contains(Pass::Motion))
            job["--fps"] = fmt::to_string(renderer.scene().image.frames_per_second);
        for (const std::filesystem::path& output : outputs) {
            write_shard(output, encode_shard(picture, request_.shard, job, arguments_.execution.accelerator));
            if (arguments_.quiet) continue;
            log_line("wrote {}: shard {}/{}, {:.1f} s", printable(output.string()), request_.shard.number,
                     request_.shard.count, statistics.total.seconds());
        }
    } else {
        std::optional<NoisyBackup> backup;
        if (denoiser_ && is_worth_a_backup(picture, tracing_seconds_)) backup.emplace(picture, outputs);
        const std::optional<Message> failure = try_to_denoise(picture, denoiser_.get());
        backup.reset();
        check_denoised(failure, picture, outputs);
        statistics.denoise += step.lap();
        write_outputs(picture, outputs, fmt::format("{}, {:.1f} s", samples, statistics.total.seconds()), arguments_);
    }
    statistics.write += step.lap();
    for (const Message& finding : findings) warning_handler(arguments_)(finding);  // Last, since --strict throws.
    return picture;
}

Fingerprint Photographer::job_for(const Scene& scene) const {
    if (arguments_.checkpoint.empty() && !arguments_.shard) return {};
    return job_of(scene, sources, arguments_);
}

void Photographer::write_statistics() const {
    if (arguments_.stats.empty() || (has_left_outputs_ && exists(arguments_.stats))) return;
    const Statistics& s = statistics;
    write_file(arguments_.stats, to_line({{"seconds",
                                           {{"load", s.load},
                                            {"build", s.build},
                                            {"render", s.render},
                                            {"develop", s.develop},
                                            {"denoise", s.denoise},
                                            {"write", s.write},
                                            {"total", s.total.seconds()}}},
                                          {"rays", s.counts.rays},
                                          {"spp", s.samples},
                                          {"mean_spp", s.mean_samples},
                                          {"pictures", s.pictures},
                                          {"discarded_samples", s.counts.discarded},
                                          {"peak_memory_bytes", peak_memory_bytes()},
                                          {"isa", name_of(arguments_.execution.isa)},
                                          {"accel", name_of(arguments_.execution.accelerator)}}));
}

}  // namespace glimt::cli
