#include <cli/commands/commands.h>
#include <cli/input.h>
#include <cli/interrupts.h>
#include <cli/log.h>
#include <cli/output.h>
#include <cli/preview/preview.h>
#include <cli/render/photographer.h>
#include <cli/render/plan.h>
#include <cli/render/progress.h>
#include <cli/rescue.h>
#include <glimt/session/cluster.h>
#include <glimt/store/checkpoint.h>

#include <fmt/core.h>

namespace glimt::cli {
namespace {

/// Drops the shots that need not be taken.
void weed(std::vector<Shot>& shots, const Outputs& outputs, const Arguments& arguments) {
    const size_t count = shots.size();
    const size_t skipped =
        std::erase_if(shots, [&](const Shot& shot) { return arguments.skip_existing && outputs.are_finished(shot); });
    for (const Shot& shot : shots) outputs.check_passes(shot);
    if (skipped > 0 && !arguments.quiet) {
        log_line("skipped {} of {} pictures, whose files are there", skipped, count);
    }
}

void render_here(Plan plan, const Outputs& outputs, Photographer& photographer, const Arguments& arguments) {
    const bool has_depth = arguments.max_depth || plan.input.scene.image.max_depth;
    const bool has_size = arguments.size || !plan.input.is_model;
    photographer.sources = std::move(plan.sources);
    Director director(std::move(plan.input));
    for (const Shot& shot : plan.shots) {
        const std::filesystem::path checkpoint = outputs.checkpoint_of(shot);
        std::optional<FileLock> lock;
        if (!checkpoint.empty()) lock.emplace(checkpoint);
        Settings settings = settings_for(shot, plan.settings);
        if (exists(checkpoint) && (!has_depth || !has_size)) {
            const RecordedSettings recorded = recorded_settings(checkpoint);
            if (!has_depth) settings.sampling.max_depth = recorded.max_depth;
            if (!has_size) settings.staging.size = recorded.size;
        }
        const Stopwatch step;
        const Renderer& renderer = director.set_up(settings);
        photographer.statistics.build += step.seconds();
        photographer.take(renderer, shot, outputs);
        if (is_interrupted()) break;
    }
    photographer.write_statistics();
}

void render_on(Cluster cluster, const Plan& plan, const Outputs& outputs, const Stopwatch& clock,
               const Arguments& arguments) {
    if (plan.shots.empty()) return;
    cluster.threads = arguments.execution.threads;
    ProgressDisplay display;
    cluster.progress = [&](double done) {
        if (!arguments.quiet) display.show(done);
    };
    const Warn warn = warning_handler(arguments);
    bool is_first = true;
    Commission commission(plan.input, plan.settings, plan.shots);
    arguments.farm(commission, cluster, warn, [&](size_t number, const Rendering& rendering) {
        cluster.progress(1);  // Takes the bar out of the way.
        const Picture& picture = rendering.picture;
        const Shot& shot = plan.shots.at(number);
        const Outputs::Paths paths = outputs.for_finished(shot);
        if (std::exchange(is_first, false)) warn_of_lost_alpha(paths, picture.finish, arguments);
        check_denoised(rendering.denoiser_failure, picture, paths);
        write_outputs(picture, paths, fmt::format("from the cluster, {:.1f} s", clock.seconds()), arguments);
        outputs.remove_partials(shot, {mark_of(picture).samples, pixel_count(picture.color)});
    });
}

}  // namespace

ExitStatus render(const Arguments& arguments) {
    if (arguments.preview) return preview(arguments);
    if (arguments.cluster && !arguments.farm) {
        throw Error({"glimt"}, "this build of the command cannot reach a cluster",
                    "use the one that comes with the Python package: pip install '.[cluster]' in glimt's folder");
    }
    Photographer photographer(arguments);

    const Stopwatch step;
    Plan plan = make_plan(arguments);
    photographer.statistics.load = step.seconds();
    const Outputs outputs(arguments, plan.input.scene, plan.shots);
    weed(plan.shots, outputs, arguments);
    if (arguments.cluster || plan.shots.empty()) outputs.announce();  // Otherwise missing files come first.
    if (arguments.cluster) {
        render_on(*arguments.cluster, plan, outputs, photographer.statistics.total, arguments);
    } else {
        render_here(std::move(plan), outputs, photographer, arguments);
    }
    return is_interrupted() ? ExitStatus::Interrupted : ExitStatus::Done;
}

}  // namespace glimt::cli
