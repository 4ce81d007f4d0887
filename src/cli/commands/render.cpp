#include <cli/batch.h>
#include <cli/commands/commands.h>
#include <cli/files/rescue.h>
#include <cli/files/video.h>
#include <cli/files/write.h>
#include <cli/input.h>
#include <cli/interrupts.h>
#include <cli/local_render.h>
#include <cli/log.h>
#include <cli/progress.h>
#include <glimt/base/python.h>
#include <glimt/image/write.h>
#include <glimt/session/cluster.h>

#include <fmt/core.h>

namespace glimt::cli {
namespace {

/// Drops the pictures that --skip-existing leaves out, and checks the files of the rest.
void drop_finished(std::vector<BatchItem>& items, const Outputs& outputs, const Arguments& arguments) {
    const size_t count = items.size();
    const size_t skipped = std::erase_if(
        items, [&](const BatchItem& item) { return arguments.skip_existing && outputs.are_finished(item); });
    for (const BatchItem& item : items) outputs.check_passes(item);
    if (skipped > 0 && !arguments.quiet) {
        log_line("skipped {} of {} pictures, whose files are there", skipped, count);
    }
}

void render_on(Cluster cluster, const Batch& batch, const Outputs& outputs, const Stopwatch& clock,
               const Arguments& arguments) {
    if (batch.items.empty()) return;
    cluster.threads = arguments.execution.threads;
    ProgressDisplay display;
    cluster.progress = [&](double done) {
        if (!arguments.quiet) display.show(done);
    };
    const Warn warn = warning_handler(arguments);
    bool is_first = true;
    Options options = batch.options;
    options.checkpoint = outputs.checkpoint_of(batch.items.front());
    Coordinator coordinator(*batch.session, options, batch.items);
    arguments.cluster_backend(coordinator, cluster, warn, [&](size_t number, const Rendering& rendering) {
        cluster.progress(1);  // Takes the bar out of the way.
        const Picture& picture = rendering.picture;
        const BatchItem& item = batch.items.at(number);
        const Outputs::Paths paths = outputs.for_finished(item);
        if (std::exchange(is_first, false)) warn_of_lost_alpha(paths, picture.finish, arguments);
        check_complete(rendering, paths);
        write_outputs(picture, paths, fmt::format("from the cluster, {:.1f} s", clock.seconds()), arguments);
        outputs.remove_partials(item, {mark_of(picture).samples, pixel_count(picture.color)});
    });
}

/// Throws `Error` for what is sure to fail later, so that a slip need not wait for the scene to load.
void check_early(const Arguments& arguments) {
    if (arguments.cluster && !arguments.cluster_backend) {
        throw Error(
            {"glimt"}, "only the command of the Python package can reach a cluster",
            "run: " + pip_install_command() +
                " 'SOURCE[cluster]', with glimt's wheel or checkout as SOURCE, and use the glimt beside that pip");
    }
    const auto is_exr = [](const std::filesystem::path& output) { return extension_of(output) == ".exr"; };
    if (arguments.primaries == Primaries::AcesCg && !arguments.shard && std::ranges::none_of(arguments.outputs, is_exr))
        warning_handler(arguments)(
            {{"glimt"}, "--color-space has no effect: it is for an EXR file", "give -o FILE.exr"});
    if (arguments.overrides.studio_look && !arguments.overrides.environment.file.path.empty())
        warning_handler(arguments)(
            {{"glimt"}, "--env takes the place of the light of --studio", "leave out one of them"});
    if (arguments.denoise && !arguments.shard) (void)Denoiser(arguments.execution.threads);
    if (!arguments.stats.empty()) check_writable(arguments.stats);
    if (arguments.all_cameras) return;
    check_checkpoint_path(arguments.checkpoint, arguments);
    std::ranges::for_each(arguments.outputs, arguments.shard ? check_writable : check_image_path);
}

}  // namespace

ExitStatus render(const Arguments& given) {
    Arguments arguments = given;
    if (skip_finished_videos(arguments)) return ExitStatus::Done;
    const Videos videos(arguments);
    LocalRender local(arguments);
    check_early(arguments);
    if (arguments.preview) return preview(arguments);

    const Stopwatch loading;
    Batch batch = load_batch(arguments);
    local.load_seconds = loading.seconds();
    const Outputs outputs(arguments, batch);
    const std::vector<BatchItem> all = batch.items;
    const double frames_per_second =
        arguments.overrides.frames_per_second.value_or(batch.session->scene().image.frames_per_second);
    drop_finished(batch.items, outputs, arguments);
    if (arguments.cluster || batch.items.empty()) outputs.announce();  // Otherwise missing files come first.
    if (arguments.cluster) {
        render_on(*arguments.cluster, batch, outputs, local.clock, arguments);
    } else {
        for (size_t i = 0; i < batch.items.size() && !is_interrupted(); ++i) local.run(batch, batch.items[i], outputs);
        local.write_statistics();
    }
    if (is_interrupted()) return ExitStatus::Interrupted;
    videos.encode(all, frames_per_second);
    return ExitStatus::Done;
}

}  // namespace glimt::cli
