#include <cli/commands/commands.h>
#include <cli/input.h>
#include <cli/interrupts.h>
#include <cli/log.h>
#include <cli/output.h>
#include <cli/preview/preview.h>
#include <cli/render/photographer.h>
#include <cli/render/plan.h>
#include <cli/render/progress.h>
#include <glimt/job/checkpoint.h>
#include <glimt/shoot/commission.h>

#include <fmt/core.h>

namespace glimt::cli {
namespace {

/// Checks the files of all the shots, and drops those that need not be taken.
void weed(Plan& plan, const Photographer& photographer, const Arguments& arguments) {
    const size_t count = plan.shots.size();
    const size_t skipped = std::erase_if(plan.shots, [&](const Shot& shot) {
        const Destination destination = destination_of(shot, plan.input.scene, arguments);
        photographer.check(destination, plan.input.scene);
        return arguments.skip_existing && photographer.is_taken(destination);
    });
    if (skipped > 0 && !arguments.quiet) {
        log_line("skipped {} of {} pictures, whose files are there", skipped, count);
    }
}

void render_here(Plan plan, Photographer& photographer, const Arguments& arguments) {
    const bool has_depth = arguments.max_depth || plan.input.scene.image.max_depth;
    const bool has_size = arguments.size || !plan.input.is_model;
    photographer.sources = std::move(plan.sources);
    Director director(std::move(plan.input));
    for (const Shot& shot : plan.shots) {
        const Destination destination = destination_of(shot, director.scene(), arguments);
        std::optional<FileLock> lock;
        if (!destination.checkpoint.empty()) lock.emplace(destination.checkpoint);
        Settings settings = settings_for(shot, plan.settings);
        if (exists(destination.checkpoint) && (!has_depth || !has_size)) {
            const RecordedSettings recorded = recorded_settings(destination.checkpoint);
            if (!has_depth) settings.sampling.max_depth = recorded.max_depth;
            if (!has_size) settings.staging.size = recorded.size;
        }
        const Stopwatch step;
        const Renderer& renderer = director.set_up(settings);
        photographer.statistics.build += step.seconds();
        photographer.take(renderer, destination);
        if (is_interrupted()) break;
    }
    photographer.write_statistics();
}

void render_on(Cluster cluster, const Plan& plan, const Stopwatch& clock, const Arguments& arguments) {
    if (plan.shots.empty()) return;
    cluster.threads = arguments.execution.threads;
    ProgressDisplay display;
    cluster.progress = [&](double done) {
        if (!arguments.quiet) display.show(done);
    };
    const Warn warn = warning_handler(arguments);
    bool is_first = true;
    Commission commission(plan.input, plan.settings, plan.shots);
    arguments.farm(commission, cluster, warn, [&](size_t shot, const Picture& picture) {
        cluster.progress(1);  // Takes the bar out of the way.
        const Destination destination = destination_of(plan.shots.at(shot), plan.input.scene, arguments);
        if (std::exchange(is_first, false)) warn_of_lost_alpha(destination.outputs, picture.finish, arguments);
        write_outputs(picture, destination.outputs, fmt::format("from the cluster, {:.1f} s", clock.seconds()),
                      arguments);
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
    if (!arguments.all_cameras) photographer.check({arguments.outputs, {}, arguments.checkpoint}, {});

    const Stopwatch step;
    Plan plan = make_plan(arguments);
    photographer.statistics.load = step.seconds();
    weed(plan, photographer, arguments);
    if (arguments.cluster) {
        render_on(*arguments.cluster, plan, photographer.statistics.total, arguments);
    } else {
        render_here(std::move(plan), photographer, arguments);
    }
    return is_interrupted() ? ExitStatus::Interrupted : ExitStatus::Done;
}

}  // namespace glimt::cli
