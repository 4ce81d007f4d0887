#include <cli/batch.h>
#include <cli/commands/commands.h>
#include <cli/interrupts.h>
#include <cli/local_render.h>
#include <cli/log.h>
#include <cli/preview/file_watch.h>
#include <cli/preview/server.h>

namespace glimt::cli {
namespace {

/// Abandons a render, because one of the scene's files has been saved.
struct SceneChanged : std::exception {};

void load_and_render(PreviewServer& server, FileWatch& watch, const Arguments& arguments) {
    LocalRender local(arguments);
    const Batch batch = [&] {
        // Each file is watched from when it is read, since it may be saved again before the last one is.
        const ReadObserver observer([&](const std::filesystem::path& file, std::string_view) { watch.add(file); });
        return load_batch(arguments);
    }();
    local.load_seconds = local.clock.seconds();
    // One that is missing may yet be made.
    for (const std::string& file : batch.session->input_files(batch.options)) watch.add(file);
    const Outputs outputs(arguments, batch);
    outputs.check_passes(batch.items.front());

    const Stopwatch clock;
    const auto show = [&](Picture picture, double done) {
        const std::shared_ptr<const Renderer> renderer(batch.session, &batch.session->renderer());
        server.change([&](PreviewState& state) {
            if (state.renderer != renderer) ++state.load;
            ++state.version;
            state.phase = "rendering";
            state.samples = mark_of(picture).samples;
            state.done = done;
            state.seconds = clock.seconds();
            state.picture = std::make_shared<const Picture>(std::move(picture));
            state.renderer = renderer;
        });
        if (watch.has_changed()) throw SceneChanged();
    };
    std::set<Pass> converging{Pass::Albedo, Pass::Alpha, Pass::Variance};
    std::ranges::copy_if(arguments.passes, std::inserter(converging, converging.end()), is_light);
    Picture finished = local.run(batch, batch.items.front(), outputs, {.on_frame = show, .frame_passes = converging});
    local.write_statistics();
    server.change([&](PreviewState& state) {
        ++state.version;
        state.phase = "done";
        finished.passes.insert(state.picture->passes.begin(), state.picture->passes.end());
        state.picture = std::make_shared<const Picture>(std::move(finished));
    });
}

}  // namespace

ExitStatus preview(Arguments arguments) {
    PreviewServer server(arguments.port);
    arguments.on_warning = [&](const Message& message) {
        server.change([&](PreviewState& state) { state.messages.push_back(to_string(message, "warning")); });
    };
    if (!exists(arguments.input)) (void)load_batch(arguments);  // A slip in the name is nothing to wait for.
    log_line("the preview is at {}", server.address());

    FileWatch watch;
    watch.add(arguments.input);
    while (true) {
        server.change([&](PreviewState& state) {
            state = {.title = arguments.input.filename().string(),
                     .phase = "loading",
                     .load = state.load,
                     .version = state.version,
                     .picture = state.picture};
        });
        try {
            load_and_render(server, watch, arguments);
        } catch (const SceneChanged&) {  // NOLINT(bugprone-empty-catch): the loop loads it again.
        } catch (const Error& error) {
            const Message message = about(arguments.input.string(), error.message());
            watch.add(message.location.file);
            log_line("{}", to_string(message, "error"));
            server.change([&](PreviewState& state) {
                state.phase = "failed";
                state.messages.push_back(to_string(message, "error"));
            });
        }
        if (is_interrupted()) return ExitStatus::Interrupted;
        while (!watch.has_changed()) std::this_thread::sleep_for(std::chrono::milliseconds(100));
        watch.catch_up();
    }
}

}  // namespace glimt::cli
