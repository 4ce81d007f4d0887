#include "director.h"

#include <glimt/image/read.h>
#include <glimt/render/cameras.h>
#include <glimt/render/studio.h>
#include <glimt/scene/moment.h>

#include "input.h"

#include <fmt/core.h>

#include <algorithm>

namespace glimt::cli {

Director::Director(const Arguments& arguments) : arguments_(arguments), loaded_(read_input(arguments)) {
    const bool is_model = is_model_file(arguments.input);
    if (is_model && arguments.ignore_lights) loaded_.lights.clear();
    if (arguments.environment) {
        environment_ = std::make_shared<const Image>(read_image(*arguments.environment));
        loaded_.sources.push_back(arguments.environment->string());
    }
    const bool has_environment =
        environment_ || (is_model && loaded_.lights.empty()) || std::ranges::any_of(loaded_.lights, is_environment);
    if ((arguments.environment_degrees || arguments.environment_strength) && !has_environment) {
        warning_handler(arguments)(
            {.cause = "there is no environment light to turn or scale", .fix = "give --env too"});
    }
    original_ = {loaded_.cameras, loaded_.lights, loaded_.image, loaded_.animation.nodes.size()};
    plan_shots();
}

void Director::plan_shots() {
    std::vector<std::optional<std::string>> cameras{arguments_.camera};
    if (arguments_.all_cameras && !loaded_.cameras.empty()) {
        cameras.clear();
        for (const Camera& camera : loaded_.cameras) {
            if (std::ranges::count(cameras, camera.name) == 0) cameras.emplace_back(camera.name);
        }
    } else if (arguments_.all_cameras) {
        cameras = {std::string(automatic_camera_name)};
    }
    std::vector<std::optional<int>> frames{std::nullopt};
    if (arguments_.frames || (arguments_.turntable && !arguments_.moment && !arguments_.preview)) {
        const FrameRange range = arguments_.frames.value_or(FrameRange{});
        const double end = time_span_of(loaded_).value_or(std::array{0.0, 0.0})[1] * loaded_.image.frames_per_second;
        constexpr double rounding = 1e-3;  // Files keep times in `float`.
        const double last = range.last.value_or(arguments_.turntable.value_or(0) - 1);
        const double count = last >= 0 ? last + 1 : max(std::floor(end + rounding), 0) + 1;
        if (count > FrameRange::limit + 1) {
            throw Error({}, fmt::format("the animation has more frames than the limit of {}", FrameRange::limit),
                        "give --frames A-B");
        }
        frames.clear();
        for (int frame = range.first; frame < count; ++frame) frames.emplace_back(frame);
    }
    for (const auto& camera : cameras) {
        for (const auto& frame : frames) shots_.push_back({camera, frame});
    }
}

void Director::restore(Scene& scene) const {
    strike_ground(scene);
    if (std::exchange(scene.image.time, std::nullopt)) pose(scene);  // The studio is fitted to a model at rest.
    scene.animation.nodes.resize(original_.nodes);
    scene.image = original_.image;
    scene.cameras = original_.cameras;
    scene.lights = original_.lights;
}

void Director::dress(Scene& scene, const Shot& shot) const {
    settle_camera(scene, shot.camera, arguments_);
    scene.cameras = cameras_of(scene);
    if (is_model_file(arguments_.input)) {
        set_up_studio(scene, {.environment = environment_, .has_ground = !arguments_.no_ground});
    } else if (environment_) {
        light_with_map(scene, environment_);
    }
    if (arguments_.environment_degrees || arguments_.environment_strength) {
        adjust_environment(scene, arguments_.environment_degrees.value_or(0),
                           static_cast<float>(arguments_.environment_strength.value_or(1)));
    }
    ImageSettings& image = scene.image;
    if (arguments_.background) image.background = arguments_.background;
    if (arguments_.transparent) image.transparent = true;
    if (arguments_.clamp) image.sample_limit = static_cast<float>(*arguments_.clamp / image.sensitivity);
    image.tone_map = arguments_.tone_map.value_or(image.tone_map);
    image.exposure = arguments_.exposure.value_or(image.exposure);
}

const Renderer& Director::set_up(const Shot& shot) {
    const bool is_new_camera = std::exchange(camera_, shot.camera) != shot.camera || !renderer_;
    const auto prepare = [&](Scene& scene) {
        if (is_new_camera) {
            if (renderer_) restore(scene);
            dress(scene, shot);
        }
        if (shot.frame) scene.image.time = *shot.frame / scene.image.frames_per_second;
        if (is_new_camera) {
            settle_moment(scene, arguments_);
        } else {
            pose(scene);
        }
    };
    if (renderer_) {
        renderer_->update(prepare);
    } else {
        prepare(loaded_);
        renderer_ = std::make_unique<Renderer>(std::move(loaded_), arguments_.execution);
    }
    return *renderer_;
}

}  // namespace glimt::cli
