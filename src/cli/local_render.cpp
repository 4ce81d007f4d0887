#include <cli/files/rescue.h>
#include <cli/files/write.h>
#include <cli/input.h>
#include <cli/interrupts.h>
#include <cli/local_render.h>
#include <cli/log.h>
#include <cli/progress.h>
#include <glimt/base/files.h>
#include <glimt/base/json.h>
#include <glimt/base/text.h>
#include <glimt/render/resolve.h>

#include <fmt/format.h>

#include <fstream>

namespace glimt::cli {
namespace {

/// `getrusage` would give the parent's, if that was larger.
uint64_t peak_memory_bytes() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    uint64_t kibibytes = 0;
    status >> kibibytes;
    return 1024 * kibibytes;
}

std::string samples_in_words(const Statistics& statistics, bool is_adaptive) {
    if (!is_adaptive) return fmt::format("{} sample{} a pixel", statistics.samples, statistics.samples == 1 ? "" : "s");
    const double noisy = 100 * statistics.noisy_share;
    return fmt::format("{:.1f} samples a pixel on average and {} at most{}", statistics.mean_samples,
                       statistics.samples,
                       noisy > 0 ? fmt::format(", {:.3g}% of the pixels still noisier than asked", noisy) : "");
}

/// The times and counts of both, and the samples of the later one.
Statistics operator+(const Statistics& earlier, Statistics later) {
    for (const auto step :
         {&Statistics::build, &Statistics::render, &Statistics::resolve, &Statistics::denoise, &Statistics::write}) {
        later.*step += earlier.*step;
    }
    later.counts = earlier.counts + later.counts;
    return later;
}

/// Whether tracing it took a while, and some fifty times as long as writing it would.
bool is_worth_a_backup(const Rendering& rendering) {
    return rendering.statistics.render > 1 + 1e-5 * static_cast<double>(pixel_count(rendering.picture.color));
}

void write_shard(const std::filesystem::path& output, const std::string& contents) try {
    write_file(output, contents);
} catch (const Error&) {
    write_elsewhere(output, [&](const std::filesystem::path& path) { write_file(path, contents); });
    throw;
}

}  // namespace

void LocalRender::before_tracing(const Scene& scene, const BatchItem& item, const Outputs& outputs) {
    if (pictures_ == 0) {
        outputs.announce();
        if (!arguments_.shard) warn_of_lost_alpha(outputs.outputs_of(item), finish_of(scene), arguments_);
    }
    if (arguments_.checkpoint.empty()) return;
    for (const std::filesystem::path& output : outputs.outputs_of(item)) {
        for (const std::filesystem::path& file : outputs.files_of(output)) leftovers_.remove(file);
    }
}

Picture LocalRender::run(const Batch& batch, const BatchItem& item, const Outputs& outputs, Callbacks callbacks) {
    Options options = options_for(item, batch.options);
    options.checkpoint = outputs.checkpoint_of(item);
    const Warn warn = warning_handler(arguments_);
    std::optional<GentleInterrupts> gentle;
    std::optional<ProgressDisplay> display;
    std::optional<NoisyBackup> backup;
    callbacks.warn = [&](const Message& message) {
        if (warned_.insert(to_string(message, "warning")).second) warn(message);
    };
    callbacks.on_start = [&](const Scene& scene) {
        before_tracing(scene, item, outputs);
        gentle.emplace();
        if (!arguments_.quiet) display.emplace();
    };
    callbacks.is_cancelled = is_interrupted;
    callbacks.progress = [&](double done) {
        if (display) display->show(done);
    };
    callbacks.on_resume = [&](int samples) {
        if (arguments_.quiet) return;
        log_line("going on from {}, which has {} samples a pixel", printable(options.checkpoint), samples);
    };
    // Not even --strict is worth the render. The last save decides the exit status.
    callbacks.on_save_failure = [](const Message& message) { log_line("{}", to_string(message, "warning")); };
    callbacks.on_denoise = [&](const Rendering& noisy) {
        if (is_worth_a_backup(noisy)) backup.emplace(noisy.picture, outputs.outputs_of(item));
    };
    Rendering rendering = batch.session->render(options, callbacks);
    backup.reset();
    total_ = total_ + rendering.statistics;

    const Stopwatch writing;
    const Quality quality{max(rendering.statistics.samples, 1), pixel_count(rendering.picture.color)};
    if (!rendering.is_stopped) {
        write(rendering, outputs.for_finished(item));
        outputs.remove_partials(item, quality);
    } else if (quality.pixels > 0) {
        const Outputs::Paths paths = outputs.for_stopped(item, quality);
        has_left_outputs_ = paths != outputs.outputs_of(item);
        write(rendering, paths);
    } else {
        has_left_outputs_ = true;
        if (!arguments_.quiet) log_line("the shard is unfinished, so it is not written");
    }
    pictures_ += quality.pixels > 0 ? 1 : 0;
    total_.write += writing.seconds();
    std::ranges::for_each(rendering.findings, warn);  // After the files, since --strict throws.
    if (rendering.checkpoint_failure) throw Error(*rendering.checkpoint_failure);
    return std::move(rendering.picture);
}

void LocalRender::write(const Rendering& rendering, const Outputs::Paths& paths) const {
    if (const auto& shard = arguments_.shard) {
        for (const std::filesystem::path& path : paths) {
            write_shard(path, rendering.shard);
            if (arguments_.quiet) continue;
            log_line("wrote {}: shard {}/{}, {:.1f} s", printable(path.string()), shard->number, shard->count,
                     clock.seconds());
        }
        return;
    }
    check_complete(rendering, paths);
    const std::string samples =
        arguments_.no_color ? "no colour" : samples_in_words(rendering.statistics, arguments_.noise.has_value());
    write_outputs(rendering.picture, paths, fmt::format("{}, {:.1f} s", samples, clock.seconds()), arguments_);
}

void LocalRender::write_statistics() const {
    if (arguments_.stats.empty() || (has_left_outputs_ && exists(arguments_.stats))) return;
    const Statistics& s = total_;
    write_file(arguments_.stats, to_line({{"seconds",
                                           {{"load", load_seconds},
                                            {"build", s.build},
                                            {"render", s.render},
                                            {"develop", s.resolve},
                                            {"denoise", s.denoise},
                                            {"write", s.write},
                                            {"total", clock.seconds()}}},
                                          {"rays", s.counts.rays},
                                          {"spp", s.samples},
                                          {"mean_spp", s.mean_samples},
                                          {"light_paths_per_sample", s.techniques.light_paths},
                                          {"irradiance_cache", s.techniques.has_irradiance_cache},
                                          {"pictures", pictures_},
                                          {"discarded_samples", s.counts.discarded},
                                          {"peak_memory_bytes", peak_memory_bytes()},
                                          {"isa", name_of(arguments_.execution.isa)},
                                          {"accel", name_of(arguments_.execution.accelerator)}}));
}

}  // namespace glimt::cli
