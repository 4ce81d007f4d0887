#include "commands.h"
#include "interrupts.h"
#include "photographer.h"
#include "preview.h"

#include <fmt/core.h>

namespace glimt::cli {

ExitStatus render(const Arguments& arguments) {
    if (arguments.preview) return preview(arguments);
    Photographer photographer(arguments);
    if (!arguments.all_cameras) photographer.check({arguments.outputs, {}, arguments.checkpoint}, {});

    Stopwatch step;
    Director director(arguments);
    photographer.statistics.load = step.lap();
    size_t skipped = 0;
    for (const Shot& shot : director.shots()) {
        const Destination destination = destination_of(shot, director.scene(), arguments);
        photographer.check(destination, director.scene());
        if (arguments.skip_existing && photographer.is_taken(destination)) {
            ++skipped;
            continue;
        }
        step = {};
        const Renderer& renderer = director.set_up(shot);
        photographer.statistics.build += step.lap();
        photographer.take(renderer, destination);
        if (is_interrupted()) break;
    }
    if (skipped > 0 && !arguments.quiet) {
        fmt::print(stderr, "skipped {} of {} pictures, whose files are there\n", skipped, director.shots().size());
    }
    photographer.write_statistics();
    return is_interrupted() ? ExitStatus::Interrupted : ExitStatus::Done;
}

}  // namespace glimt::cli
