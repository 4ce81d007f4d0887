#include "input.h"

#include <glimt/io/load.h>
#include <glimt/render/cameras.h>

#include <fmt/core.h>

namespace glimt::cli {

Warn warning_handler(const Arguments& arguments) {
    return [&arguments](Message message) {
        if (message.location.file.empty()) message.location.file = arguments.input.string();
        if (arguments.strict) throw Error(message);
        fmt::print(stderr, "{}\n", to_string(message, "warning"));
    };
}

Scene overridden(Scene scene, const Arguments& arguments) {
    ImageSettings& image = scene.image;
    if (arguments.size) resize_image(scene, arguments.size->front(), arguments.size->back());
    if (arguments.camera) choose_camera(scene, *arguments.camera);
    image.spp = arguments.spp.value_or(image.spp);
    image.seed = arguments.seed.value_or(image.seed);
    image.max_depth = arguments.max_depth.value_or(image.max_depth);
    if (arguments.filter) image.filter = standard_filter(*arguments.filter);
    return scene;
}

Scene load_input(const Arguments& arguments) {
    return overridden(load_scene(arguments.input, warning_handler(arguments)), arguments);
}

}  // namespace glimt::cli
