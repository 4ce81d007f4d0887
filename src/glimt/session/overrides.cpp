#include <glimt/camera/turntable.h>
#include <glimt/render/cameras.h>
#include <glimt/scene/moment.h>
#include <glimt/session/overrides.h>
#include <glimt/studio/studio.h>

namespace glimt {

void override_image(Scene& scene, const Staging& staging) {
    ImageSettings& image = scene.image;
    if (staging.size) resize_image(scene, staging.size->front(), staging.size->back());
    if (staging.up) set_up_axis(scene, *staging.up);
    if (staging.crop) image.crop = staging.crop;
    if (staging.filter) image.filter = standard_filter(*staging.filter);
    image.shutter = staging.shutter.value_or(image.shutter);
    image.frames_per_second = staging.frames_per_second.value_or(image.frames_per_second);
    if (staging.moment || staging.turntable || image.shutter > 0) {
        image.time = staging.moment.value_or(image.time.value_or(0));
    }
}

void override_sampling(ImageSettings& image, const Sampling& sampling) {
    image.spp = sampling.spp.value_or(image.spp);
    image.seed = sampling.seed.value_or(image.seed);
    if (sampling.max_depth) image.max_depth = sampling.max_depth;
}

void settle_camera(Scene& scene, const Staging& staging) {
    if (staging.turntable && (staging.view || scene.cameras.empty())) {
        scene.cameras = {frame_all_round(scene, staging.view.value_or(Viewpoint{}))};
    } else if (staging.view) {
        scene.cameras = {frame_automatically(scene, staging.view)};
    }
    if (staging.camera) choose_camera(scene, *staging.camera);
    if (!staging.size) fit_image_to_camera(scene);
}

void dress(Scene& scene, const Staging& staging, bool is_model) {
    scene.cameras = cameras_of(scene);
    if (is_model) {
        if (staging.ignore_lights) scene.lights.clear();
        set_up_studio(scene, {.environment = staging.environment, .has_ground = !staging.no_ground});
    } else if (staging.environment) {
        light_with_map(scene, staging.environment);
    }
    if (staging.environment_degrees || staging.environment_strength) {
        adjust_environment(scene, staging.environment_degrees.value_or(0),
                           static_cast<float>(staging.environment_strength.value_or(1)));
    }
    ImageSettings& image = scene.image;
    if (staging.background) image.background = staging.background;
    if (staging.transparent) image.transparent = true;
    if (staging.clamp) image.sample_limit = static_cast<float>(*staging.clamp / image.sensitivity);
    image.tone_map = staging.tone_map.value_or(image.tone_map);
    image.exposure = staging.exposure.value_or(image.exposure);
}

void settle_moment(Scene& scene, const Staging& staging, bool is_model) {
    if (staging.turntable) add_turntable(scene, *staging.turntable / scene.image.frames_per_second, is_model);
    if (scene.image.time) pose(scene);
}

}  // namespace glimt
