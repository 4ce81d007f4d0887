#include <glimt/camera/turntable.h>
#include <glimt/render/cameras.h>
#include <glimt/scene/moment.h>
#include <glimt/session/overrides.h>
#include <glimt/studio/studio.h>

namespace glimt {

void apply_image(Scene& scene, const Overrides& overrides) {
    ImageSettings& image = scene.image;
    if (overrides.size) resize_image(scene, overrides.size->front(), overrides.size->back());
    if (overrides.crop) image.crop = overrides.crop;
    if (overrides.filter) image.filter = standard_filter(*overrides.filter);
    image.shutter = overrides.shutter.value_or(image.shutter);
    image.frames_per_second = overrides.frames_per_second.value_or(image.frames_per_second);
    if (overrides.moment || overrides.turntable || image.shutter > 0) {
        image.time = overrides.moment.value_or(image.time.value_or(0));
    }
}

void apply_sampling(ImageSettings& image, const Options& options) {
    image.spp = options.spp.value_or(image.spp);
    image.seed = options.seed.value_or(image.seed);
    if (options.max_depth) image.max_depth = options.max_depth;
}

void apply_camera(Scene& scene, const Overrides& overrides) {
    if (overrides.turntable && (overrides.view || scene.cameras.empty())) {
        scene.cameras = {frame_all_round(scene, overrides.view.value_or(Viewpoint{}))};
    } else if (overrides.view) {
        scene.cameras = {frame_automatically(scene, overrides.view)};
    }
    if (overrides.camera) choose_camera(scene, *overrides.camera);
    if (!overrides.size) fit_image_to_camera(scene);
}

void apply_lighting(Scene& scene, const Overrides& overrides, bool is_model) {
    const std::shared_ptr<const Image>& map = overrides.environment.image;
    scene.cameras = cameras_of(scene);
    if (is_model) {
        if (overrides.ignore_lights) scene.lights.clear();
        set_up_studio(scene, {.environment = map, .has_ground = !overrides.no_ground});
    } else if (map) {
        light_with_map(scene, map);
    }
    if (overrides.environment_degrees || overrides.environment_strength) {
        adjust_environment(scene, overrides.environment_degrees.value_or(0),
                           static_cast<float>(overrides.environment_strength.value_or(1)));
    }
    ImageSettings& image = scene.image;
    if (overrides.background) image.background = overrides.background;
    if (overrides.transparent) image.transparent = true;
    if (overrides.clamp) image.sample_limit = static_cast<float>(*overrides.clamp / image.sensitivity);
    image.tone_map = overrides.tone_map.value_or(image.tone_map);
    image.exposure = overrides.exposure.value_or(image.exposure);
}

void apply_time(Scene& scene, const Overrides& overrides, bool is_model) {
    if (overrides.turntable) add_turntable(scene, *overrides.turntable / scene.image.frames_per_second, is_model);
    if (scene.image.time) pose(scene);
}

}  // namespace glimt
