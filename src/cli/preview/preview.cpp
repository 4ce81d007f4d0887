#include <cli/interrupts.h>
#include <cli/log.h>
#include <cli/preview/file_watch.h>
#include <cli/preview/preview.h>
#include <cli/preview/server.h>
#include <cli/render/photographer.h>
#include <cli/render/plan.h>
#include <glimt/render/develop.h>
#include <glimt/session/prepared_scene.h>

#include <fmt/core.h>

namespace glimt::cli {
namespace {

/// Loads the scene and renders it, unless one of its files is saved meanwhile.
void render_on_show(PreviewServer& server, FileWatch& watch, Photographer& photographer, const Arguments& arguments) {
    Stopwatch step;
    Plan plan = [&] {
        // Each file is watched from when it is read, since it may be saved again before the last one is.
        const ReadObserver observer([&](const std::filesystem::path& file, std::string_view) { watch.add(file); });
        return make_plan(arguments);
    }();
    const auto director = std::make_shared<Director>(std::move(plan.input));
    photographer.statistics.load = step.lap();
    for (const auto* files : {&director->scene().sources, &director->scene().unread}) {
        for (const std::string& file : *files) watch.add(file);  // One that is missing may yet be made.
    }
    const Shot shot = plan.shots.front();
    const Outputs outputs(arguments, director->scene(), {&shot, 1});
    outputs.check_passes(shot);
    const std::shared_ptr<const Renderer> renderer(director, &director->set_up(settings_for(shot, plan.settings)));
    photographer.statistics.build = step.lap();

    const Request converging{{Pass::Albedo, Pass::Alpha, Pass::Variance}};
    const auto show = [&](const Accumulation& accumulation, double done) {
        const auto picture = std::make_shared<const Picture>(develop(accumulation, *renderer, converging));
        server.change([&](Exhibit& exhibit) {
            if (exhibit.renderer != renderer) ++exhibit.load;
            ++exhibit.version;
            exhibit.state = "rendering";
            exhibit.samples = accumulation.samples;
            exhibit.done = done;
            exhibit.seconds = step.seconds();
            exhibit.picture = picture;
            exhibit.renderer = renderer;
        });
        return !watch.has_changed();
    };
    const std::optional<Picture> finished = photographer.take(*renderer, shot, outputs, {converging.passes, show});
    if (!finished) return;
    photographer.write_statistics();
    server.change([&](Exhibit& exhibit) {
        ++exhibit.version;
        exhibit.state = "done";
        exhibit.picture = std::make_shared<const Picture>(finished->color, exhibit.picture->passes, finished->finish);
    });
}

}  // namespace

ExitStatus preview(Arguments arguments) {
    PreviewServer server(arguments.port);
    arguments.overhear = [&](const Message& message) {
        server.change([&](Exhibit& exhibit) { exhibit.messages.push_back(to_string(message, "warning")); });
    };
    Photographer photographer(arguments);
    if (!exists(arguments.input)) (void)make_plan(arguments);  // A slip in the name is nothing to wait for.
    log_line("the preview is at {}", server.address());

    FileWatch watch;
    watch.add(arguments.input);
    while (true) {
        server.change([&](Exhibit& exhibit) {
            exhibit = {.title = arguments.input.filename().string(),
                       .state = "loading",
                       .load = exhibit.load,
                       .version = exhibit.version,
                       .picture = exhibit.picture};
        });
        photographer.statistics = {};
        try {
            render_on_show(server, watch, photographer, arguments);
        } catch (const Error& error) {
            const Message message = about(arguments.input.string(), error.message());
            watch.add(message.location.file);
            log_line("{}", to_string(message, "error"));
            server.change([&](Exhibit& exhibit) {
                exhibit.state = "failed";
                exhibit.messages.push_back(to_string(message, "error"));
            });
        }
        if (is_interrupted()) return ExitStatus::Interrupted;
        while (!watch.has_changed()) std::this_thread::sleep_for(std::chrono::milliseconds(100));
        watch.catch_up();
    }
}

}  // namespace glimt::cli
