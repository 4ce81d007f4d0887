#include <glimt/base/text.h>
#include <glimt/io/load.h>
#include <glimt/scene/moment.h>
#include <glimt/session/input.h>
#include <glimt/studio/studio.h>

#include <fmt/core.h>

#include <algorithm>

namespace glimt {
namespace {

Message idle(std::string_view flag, std::string_view subject) {
    return {.cause = fmt::format("{} has no effect: it is for {}", flag, subject)};
}

}  // namespace

Message about(const std::string& name, Message message) {
    if (message.location.file.empty()) message.location.file = name;
    return message;
}

void check_model_options(const std::filesystem::path& path, const ModelOptions& options, const Warn& warn) {
    const bool is_model = is_model_file(path), is_gltf = is_gltf_file(path);
    if (options.smooth_degrees && !is_model) warn(idle("--smooth", "a model file"));
    if (options.scene && !is_gltf) warn(idle("--scene", "a glTF file"));
    if (options.variant && !is_gltf) warn(idle("--variant", "a glTF file"));
    if (options.animation && !is_gltf) warn(idle("--animation", "a glTF file"));
}

Input read_input(const std::filesystem::path& path, const ModelOptions& options, const Warn& warn,
                 json::Outline* outline) {
    check_model_options(path, options, warn);
    return {load_scene(path, warn, options, outline), path.string(), is_model_file(path),
            options.animation.has_value()};
}

void check_missing(std::span<const Message> missing, bool is_allowed, const Warn& warn) {
    if (is_allowed || missing.empty()) {
        for (const Message& message : missing) warn(message);
        return;
    }
    constexpr size_t most_named = 8;
    std::vector<std::string> others;
    for (const Message& message : missing.subspan(1)) others.push_back(message.cause);
    Message error = missing.front();
    if (!others.empty()) error.cause += "; also " + short_list(others, "; ", most_named);
    error.fix += fmt::format("{}give --allow-missing to render without {}", error.fix.empty() ? "" : "; or ",
                             others.empty() ? "it" : "them");
    throw Error(error);
}

void check_settings(const Input& input, const Settings& settings, const Warn& warn) {
    const Staging& staging = settings.staging;
    if (staging.ignore_lights && !input.is_model) warn(idle("--ignore-lights", "a model file"));
    if (staging.no_ground && !input.is_model) warn(idle("--no-ground", "a model file"));
    if (settings.frame && !staging.turntable && !time_span_of(input.scene)) {
        warn({.cause = "nothing in the scene is animated, so all its frames are the same",
              .fix = "give --turntable N to go round it"});
    }
    const std::vector<Light>& lights = input.scene.lights;
    const bool has_soft_boxes = input.is_model && (!has_own_light(input.scene) || staging.ignore_lights);
    if ((staging.environment_degrees || staging.environment_strength) && !staging.environment && !has_soft_boxes &&
        std::ranges::none_of(lights, is_environment)) {
        warn({.cause = "there is no environment light to turn or scale", .fix = "give --env too"});
    }
}

}  // namespace glimt
