#include <cli/input.h>
#include <cli/interrupts.h>
#include <cli/log.h>
#include <cli/output.h>
#include <cli/render/checkpoints.h>
#include <cli/render/photographer.h>
#include <cli/render/progress.h>
#include <glimt/base/files.h>
#include <glimt/base/json.h>
#include <glimt/base/text.h>
#include <glimt/image/write.h>
#include <glimt/inspect/diagnosis.h>
#include <glimt/job/shards.h>
#include <glimt/render/develop.h>
#include <glimt/scene/missing.h>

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
                       noisy > 0 ? fmt::format(", {:.2g}% of the pixels still noisier than asked", noisy) : "");
}

/// One that lives in the same place, whether or not it exists yet.
std::filesystem::path place_of(const std::filesystem::path& path) { return weakly_canonical(absolute(path)); }

}  // namespace

Photographer::Photographer(const Arguments& arguments)
    : arguments_(arguments),
      request_(request_of(arguments)),
      denoiser_(arguments.denoise && !arguments.shard ? std::make_unique<Denoiser>(arguments.execution.threads)
                                                      : nullptr) {
    if (!arguments.stats.empty()) check_writable(arguments.stats);
}

std::vector<std::filesystem::path> Photographer::files_of(const Destination& destination) const {
    std::vector<std::filesystem::path> files = destination.outputs;
    if (arguments_.shard) return files;
    for (const std::filesystem::path& output : destination.outputs) {
        check_image_path(output);
        for (const Pass pass : arguments_.passes) files.push_back(path_of_pass(output, pass));
    }
    return files;
}

bool Photographer::is_taken(const Destination& destination) const {
    return std::ranges::all_of(files_of(destination), [](const std::filesystem::path& file) { return exists(file); });
}

void Photographer::check(const Destination& destination, const Scene& scene) const {
    std::vector<std::filesystem::path> files = files_of(destination);
    if (!arguments_.stats.empty()) files.push_back(arguments_.stats);
    if (const std::filesystem::path& checkpoint = destination.checkpoint; !checkpoint.empty()) {
        if (std::ranges::count(files, place_of(checkpoint), place_of) > 0) {
            throw Error({checkpoint.string()}, "the file cannot be both the checkpoint and an output");
        }
        files.push_back(checkpoint);
    }
    for (const std::filesystem::path& file : files) {
        check_not_among(file, scene.sources, "the scene");  // The texture of wood.obj may be wood.png.
        check_writable(file);
    }
}

std::optional<Picture> Photographer::take(const Renderer& renderer, const Destination& destination,
                                          const Onlooker& onlooker) {
    const Scene& scene = renderer.scene();
    if (statistics.pictures == 0 || !arguments_.allow_missing)
        check_missing(missing_files(scene), arguments_.allow_missing, warning_handler(arguments_));
    if (statistics.pictures == 0 && !arguments_.shard) {
        warn_of_lost_alpha(destination.outputs, finish_of(scene.image), arguments_);
    }
    const GentleInterrupts gentle;
    Stopwatch step;
    Request gathered = request_;
    gathered.passes.insert(onlooker.passes.begin(), onlooker.passes.end());
    if (!destination.checkpoint.empty()) {
        leftovers_.remove(destination.checkpoint);
        for (const std::filesystem::path& file : files_of(destination)) leftovers_.remove(file);
    }
    Checkpoints checkpoints(destination.checkpoint, job_for(scene), arguments_);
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
    statistics.render += step.lap();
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
    const bool is_cut_short = is_interrupted() && accumulation.samples < most_samples(arguments_, scene);
    std::optional<Picture> picture;
    if (!is_cut_short || !arguments_.shard) {
        picture = deliver(accumulation, renderer, is_cut_short ? destination.if_interrupted : destination.outputs);
    } else if (!arguments_.quiet) {
        log_line("the shard is unfinished, so it is not written");
    }
    if (failure) throw Error(*failure);
    for (size_t i = 0; i < destination.outputs.size() && !is_cut_short; ++i) {
        if (destination.if_interrupted[i] == destination.outputs[i]) continue;
        for (const auto& stale : files_of({{destination.if_interrupted[i]}, {}, {}})) remove(stale);
    }
    return picture;
}

Picture Photographer::deliver(const Accumulation& accumulation, const Renderer& renderer,
                              std::span<const std::filesystem::path> outputs) {
    Stopwatch step;
    Picture picture = develop(accumulation, renderer, request_);
    const std::vector<Message> findings = diagnose(picture, accumulation, renderer);
    statistics.develop += step.lap();
    statistics.samples = accumulation.samples;
    statistics.mean_samples = mean_samples(accumulation);
    ++statistics.pictures;

    if (arguments_.shard) {
        Fingerprint job = job_for(renderer.scene());
        job["--spp"] = std::to_string(accumulation.samples);
        if (request_.passes.contains(Pass::Motion))
            job["--fps"] = fmt::to_string(renderer.scene().image.frames_per_second);
        for (const std::filesystem::path& output : outputs) {
            write_file(output, encode_shard(picture, request_.shard, job, arguments_.execution.accelerator));
            if (arguments_.quiet) continue;
            log_line("wrote {}: shard {}/{}, {:.1f} s", printable(output.string()), request_.shard.number,
                     request_.shard.count, statistics.total.seconds());
        }
    } else {
        finish_picture(picture, denoiser_.get());
        statistics.denoise += step.lap();
        write_outputs(picture, outputs,
                      fmt::format("{}, {:.1f} s", samples_in_words(accumulation), statistics.total.seconds()),
                      arguments_);
    }
    statistics.write += step.lap();
    for (const Message& finding : findings) warning_handler(arguments_)(finding);  // Last, since --strict throws.
    return picture;
}

Fingerprint Photographer::job_for(const Scene& scene) {
    if (arguments_.checkpoint.empty() && !arguments_.shard) return {};
    return job_of(scene, sources, arguments_);
}

void Photographer::write_statistics() const {
    if (arguments_.stats.empty()) return;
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
