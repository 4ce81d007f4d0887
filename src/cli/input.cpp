#include "input.h"

#include <glimt/camera/turntable.h>
#include <glimt/io/load.h>
#include <glimt/render/cameras.h>
#include <glimt/render/studio.h>
#include <glimt/scene/moment.h>

#include <fmt/core.h>

namespace glimt::cli {
namespace {

void warn_of_idle_model_flags(const Arguments& arguments) {
    const Warn warn = warning_handler(arguments);
    const auto check = [&](bool is_given, const char* flag, bool applies, const char* subject) {
        if (is_given && !applies) warn({.cause = fmt::format("{} has no effect: it is for {}", flag, subject)});
    };
    const bool is_model = is_model_file(arguments.input), is_gltf = is_gltf_file(arguments.input);
    check(arguments.model.smooth_degrees.has_value(), "--smooth", is_model, "a model file");
    check(arguments.ignore_lights, "--ignore-lights", is_model, "a model file");
    check(arguments.no_ground, "--no-ground", is_model, "a model file");
    check(arguments.model.scene.has_value(), "--scene", is_gltf, "a glTF file");
    check(arguments.model.variant.has_value(), "--variant", is_gltf, "a glTF file");
    check(arguments.model.animation.has_value(), "--animation", is_gltf, "a glTF file");
}

}  // namespace

Warn warning_handler(const Arguments& arguments) {
    return [&arguments](Message message) {
        if (message.location.file.empty()) message.location.file = arguments.input.string();
        if (arguments.strict) throw Error(message);
        fmt::print(stderr, "{}\n", to_string(message, "warning"));
        if (arguments.overhear) arguments.overhear(message);
    };
}

Scene overridden(Scene scene, const Arguments& arguments) {
    ImageSettings& image = scene.image;
    if (arguments.size) resize_image(scene, arguments.size->front(), arguments.size->back());
    if (arguments.up) set_up_axis(scene, *arguments.up);
    if (arguments.crop) image.crop = arguments.crop;
    image.spp = arguments.spp.value_or(image.spp);
    image.seed = arguments.seed.value_or(image.seed);
    image.max_depth = arguments.max_depth.value_or(image.max_depth);
    if (arguments.filter) image.filter = standard_filter(*arguments.filter);
    image.shutter = arguments.shutter.value_or(image.shutter);
    image.frames_per_second = arguments.frames_per_second.value_or(image.frames_per_second);
    if (arguments.moment || arguments.frames || arguments.turntable || arguments.model.animation || image.shutter > 0) {
        image.time = arguments.moment.value_or(image.time.value_or(0));
    }
    return scene;
}

Scene read_input(const Arguments& arguments) {
    warn_of_idle_model_flags(arguments);
    Scene scene = overridden(load_scene(arguments.input, warning_handler(arguments), arguments.model), arguments);
    if (arguments.frames && !arguments.turntable && !time_span_of(scene)) {
        warning_handler(arguments)({.cause = "nothing in the scene is animated, so all its frames are the same",
                                    .fix = "give --turntable N to go round it"});
    }
    return scene;
}

void settle_camera(Scene& scene, const std::optional<std::string>& name, const Arguments& arguments) {
    if (arguments.turntable && (arguments.view || scene.cameras.empty())) {
        scene.cameras = {frame_all_round(scene, arguments.view.value_or(Viewpoint{}))};
    } else if (arguments.view) {
        scene.cameras = {frame_automatically(scene, arguments.view)};
    }
    if (name) choose_camera(scene, *name);
}

void settle_moment(Scene& scene, const Arguments& arguments) {
    if (arguments.turntable) {
        add_turntable(scene, *arguments.turntable / scene.image.frames_per_second, is_model_file(arguments.input));
    }
    if (scene.image.time) pose(scene);
}

Scene load_input(const Arguments& arguments) {
    Scene scene = read_input(arguments);
    settle_camera(scene, arguments.camera, arguments);
    settle_moment(scene, arguments);
    return scene;
}

}  // namespace glimt::cli
