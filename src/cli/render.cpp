#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/image/write.h>
#include <glimt/render/renderer.h>

#include "commands.h"
#include "input.h"
#include "json.h"
#include "progress.h"

#include <fmt/core.h>
#include <sys/resource.h>

namespace glimt::cli {
namespace {

namespace fs = std::filesystem;

fs::path default_output(const Arguments& arguments, const Scene& scene) {
    return scene.output_name.empty() ? without_gz(arguments.input).filename().replace_extension(".png")
                                     : fs::path(scene.output_name);
}

/// `glimt wood.obj` would write wood.png, which may be its texture.
void check_not_source(const fs::path& output, const Scene& scene) {
    for (const std::string& source : scene.sources) {
        if (std::error_code absent; fs::equivalent(output, source, absent)) {
            throw Error({output.string()}, "the scene reads this file, so it will not be overwritten",
                        "name another file to write, as with -o");
        }
    }
}

Message lack_of_alpha(const fs::path& output, const ImageSettings& image) {
    return {{output.string()},
            fmt::format("a {} file has no alpha, so what is transparent shows {}", extension_of(output),
                        image.background ? "the background colour" : "black"),
            "write a .png or an .exr"};
}

Finish finish_of(const ImageSettings& image) {
    return {.tone_map = image.tone_map,
            .exposure = image.exposure,
            .background = image.background.value_or(Rgb<float>{}),
            .keeps_alpha = image.transparent};
}

uint64_t peak_memory_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
#if defined(__APPLE__)
    return usage.ru_maxrss;
#else
    return uint64_t{1024} * usage.ru_maxrss;
#endif
}

}  // namespace

ExitStatus render(const Arguments& arguments) {
    const Stopwatch total;
    for (const fs::path& output : arguments.outputs) check_image_path(output);
    if (!arguments.stats.empty()) check_writable(arguments.stats);

    Stopwatch step;
    Scene scene = load_for_picture(arguments);
    const ImageSettings image = scene.image;
    std::vector<fs::path> outputs = arguments.outputs;
    if (outputs.empty()) check_image_path(outputs.emplace_back(default_output(arguments, scene)));
    for (const fs::path& output : outputs) {
        check_not_source(output, scene);
        if (image.transparent && !holds_alpha(output)) warning_handler(arguments)(lack_of_alpha(output, image));
    }
    check_not_source(arguments.stats, scene);
    Json seconds{{"load", step.lap()}};

    const Renderer renderer(std::move(scene), arguments.execution);
    seconds["build"] = step.lap();

    ProgressDisplay display;
    const Rendering rendering = renderer.render([&](double done) {
        if (!arguments.quiet) display.show(done);
    });
    seconds["render"] = step.lap();
    if (const uint64_t discarded = rendering.counts.discarded; discarded > 0) {
        warning_handler(arguments)({.cause = fmt::format("{} samples were not finite, and were left out", discarded)});
    }

    for (const fs::path& output : outputs) {
        write_image(output, rendering.image, finish_of(image));
        if (arguments.quiet) continue;
        fmt::print(stderr, "wrote {}: {} x {}, {} samples a pixel, {:.1f} s\n", printable(output.string()),
                   rendering.image.width, rendering.image.height, image.spp, total.seconds());
    }
    if (!arguments.stats.empty()) {
        seconds["total"] = total.seconds();
        write_file(arguments.stats, to_line({{"seconds", seconds},
                                             {"rays", rendering.counts.rays},
                                             {"spp", image.spp},
                                             {"discarded_samples", rendering.counts.discarded},
                                             {"peak_memory_bytes", peak_memory_bytes()},
                                             {"isa", name_of(arguments.execution.isa)},
                                             {"accel", name_of(arguments.execution.accelerator)}}));
    }
    return ExitStatus::Done;
}

}  // namespace glimt::cli
