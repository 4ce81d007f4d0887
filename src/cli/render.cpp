#include <glimt/base/files.h>
#include <glimt/image/write.h>

#include "commands.h"
#include "input.h"
#include "interrupts.h"
#include "photographer.h"

#include <fmt/core.h>

namespace glimt::cli {
namespace {

namespace fs = std::filesystem;

fs::path default_output(const Arguments& arguments, const Scene& scene) {
    fs::path path = scene.output_name.empty() ? without_gz(arguments.input).filename().replace_extension(".png")
                                              : fs::path(scene.output_name);
    if (const auto& shard = arguments.shard) path.replace_extension(fmt::format(".{}.shard", shard->number));
    return path;
}

}  // namespace

ExitStatus render(const Arguments& arguments) {
    Photographer photographer(arguments);
    Destination destination{arguments.outputs, arguments.checkpoint};
    photographer.check(destination, {});
    Stopwatch step;
    Scene scene = load_for_picture(arguments);
    if (destination.outputs.empty()) destination.outputs = {default_output(arguments, scene)};
    photographer.check(destination, scene);
    photographer.statistics.load = step.lap();
    const Renderer renderer(std::move(scene), arguments.execution);
    photographer.statistics.build = step.lap();
    photographer.take(renderer, destination, destination.outputs);
    photographer.write_statistics();
    return is_interrupted() ? ExitStatus::Interrupted : ExitStatus::Done;
}

}  // namespace glimt::cli
