#include "input.h"

#include <glimt/io/load.h>
#include <glimt/render/cameras.h>
#include <glimt/render/studio.h>

#include <fmt/core.h>

#include <algorithm>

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
}

void turn_and_scale_environment(Scene& scene, const Arguments& arguments) {
    if (!arguments.environment_degrees && !arguments.environment_strength) return;
    if (std::ranges::none_of(scene.lights, is_environment)) {
        warning_handler(arguments)(
            {.cause = "there is no environment light to turn or scale", .fix = "give --env too"});
    }
    adjust_environment(scene, arguments.environment_degrees.value_or(0),
                       static_cast<float>(arguments.environment_strength.value_or(1)));
}

}  // namespace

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
    if (arguments.up) set_up_axis(scene, *arguments.up);
    if (arguments.view) scene.cameras = {frame_automatically(scene, arguments.view)};
    if (arguments.camera) choose_camera(scene, *arguments.camera);
    if (arguments.crop) image.crop = arguments.crop;
    image.spp = arguments.spp.value_or(image.spp);
    image.seed = arguments.seed.value_or(image.seed);
    image.max_depth = arguments.max_depth.value_or(image.max_depth);
    if (arguments.filter) image.filter = standard_filter(*arguments.filter);
    return scene;
}

Scene load_input(const Arguments& arguments) {
    warn_of_idle_model_flags(arguments);
    return overridden(load_scene(arguments.input, warning_handler(arguments), arguments.model), arguments);
}

Scene load_for_picture(const Arguments& arguments) {
    Scene scene = load_input(arguments);
    if (is_model_file(arguments.input)) {
        if (arguments.ignore_lights) scene.lights.clear();
        set_up_studio(scene, {.environment = arguments.environment, .has_ground = !arguments.no_ground});
    } else if (arguments.environment) {
        light_with_map(scene, *arguments.environment);
    }
    turn_and_scale_environment(scene, arguments);
    ImageSettings& image = scene.image;
    if (arguments.background) image.background = arguments.background;
    if (arguments.transparent) image.transparent = true;
    if (arguments.clamp) image.sample_limit = static_cast<float>(*arguments.clamp / image.sensitivity);
    image.tone_map = arguments.tone_map.value_or(image.tone_map);
    image.exposure = arguments.exposure.value_or(image.exposure);
    return scene;
}

}  // namespace glimt::cli
