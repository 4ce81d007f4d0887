#include <glimt/camera/turntable.h>
#include <glimt/render/arena.h>
#include <glimt/render/cameras.h>
#include <glimt/scene/moment.h>
#include <glimt/session/prepared_scene.h>
#include <glimt/studio/metering.h>
#include <glimt/studio/studio.h>

#include <utility>

namespace glimt {
namespace {

// The steps that take a scene from how it was loaded to how it is rendered, in their order.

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

/// Leaves it the camera that is asked for, and gives the image that camera's shape unless a size is asked for too.
void apply_camera(Scene& scene, const Overrides& overrides) {
    if (overrides.turntable && (overrides.view || scene.cameras.empty())) {
        scene.cameras = {frame_all_round(scene, overrides.view.value_or(Viewpoint{}))};
    } else if (overrides.view) {
        scene.cameras = {frame_automatically(scene, overrides.view)};
    }
    if (overrides.camera) choose_camera(scene, *overrides.camera);
    if (!overrides.size) fit_image_to_camera(scene);
}

/// Gives a model the studio, and any scene the light and the look that are asked for.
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

}  // namespace

PreparedScene::Original PreparedScene::original_of(Scene& scene) {
    Original original{scene.image, std::exchange(scene.cameras, {}), scene.lights, scene.animation.nodes.size()};
    for (size_t i = 0; i < scene.objects.size(); ++i) {
        if (!scene.objects[i].chain.empty()) original.animated.emplace_back(i, scene.objects[i]);
    }
    return original;
}

void PreparedScene::restore() {
    overrides_.reset();
    if (!original_) return;
    Scene& scene = input_.scene;
    Original& original = *original_;
    remove_ground(scene);
    if (std::exchange(scene.image, original.image).time != original.image.time) pose(scene);
    for (auto& [index, object] : original.animated) scene.objects[index] = std::move(object);
    scene.animation.nodes.resize(original.nodes);
    scene.cameras = std::move(original.cameras);
    scene.lights = std::move(original.lights);
    original_.reset();
}

const Input& PreparedScene::input() {
    restore();
    return input_;
}

void PreparedScene::check(const Options& options, const Warn& warn) {
    if (!has_overrides_of(options)) check_options(input(), options, warn);
}

bool PreparedScene::has_overrides_of(const Options& options) const {
    return overrides_ == options.overrides && frame_.has_value() == options.frame.has_value();
}

Input& PreparedScene::edit(Renderer::Change change) {
    restore();
    camera_numbers_.clear();
    change_ = std::max(change_, change);
    return input_;
}

std::vector<Camera> PreparedScene::cameras_for(const Overrides& overrides, const std::vector<Camera>& all) {
    if (!overrides.camera) return all;
    if (camera_numbers_.empty()) {
        for (size_t i = 0; i < all.size(); ++i) camera_numbers_.emplace(all[i].name, i);
    }
    const auto found = camera_numbers_.find(*overrides.camera);
    return found == camera_numbers_.end() ? all : std::vector{all[found->second]};
}

void PreparedScene::begin_anew(const Options& options) {
    Scene& scene = input_.scene;
    restore();
    scene.cameras = cameras_for(options.overrides, original_.emplace(original_of(scene)).cameras);
    if (input_.is_playing || options.frame) scene.image.time = scene.image.time.value_or(0);
    apply_image(scene, options.overrides);
    apply_camera(scene, options.overrides);
}

const Scene& PreparedScene::without_studio(const Options& options) {
    begin_anew(options);
    Scene& scene = input_.scene;
    if (options.frame) scene.image.time = *options.frame / scene.image.frames_per_second;
    apply_time(scene, options.overrides, input_.is_model);
    return scene;
}

Scene PreparedScene::release(const Options& options) && {
    (void)without_studio(options);
    return std::move(input_.scene);
}

bool PreparedScene::apply(const Options& options) {
    Scene& scene = input_.scene;
    const Overrides& overrides = options.overrides;
    const bool has_overrides = has_overrides_of(options);
    if (has_overrides && frame_ == options.frame) return false;
    if (!has_overrides) {
        begin_anew(options);
        apply_lighting(scene, overrides, input_.is_model);
        needs_metering_ = input_.is_model && !overrides.exposure;
    }
    frame_ = options.frame;
    if (frame_) scene.image.time = *frame_ / scene.image.frames_per_second;
    if (has_overrides) {
        pose(scene);
    } else {
        apply_time(scene, overrides, input_.is_model);
    }
    overrides_ = overrides;
    return true;
}

void PreparedScene::build(const Options& options) {
    ImageSettings& image = input_.scene.image;
    const auto learned_with = std::pair(image.seed, image.max_depth);
    const bool is_new = arena_for(options.execution).execute([&] { return apply(options); });
    image.spp = options.spp.value_or(loaded_image().spp);
    image.seed = options.seed.value_or(loaded_image().seed);
    image.max_depth = options.max_depth ? options.max_depth : loaded_image().max_depth;

    if (std::exchange(environment_, options.overrides.environment.image) != options.overrides.environment.image) {
        change_ = Renderer::Change::Materials;
    }
    // Should this throw, the next call starts afresh.
    std::unique_ptr<Renderer> renderer = std::move(renderer_);
    if (renderer && !renderer->adopt(options.execution)) renderer.reset();
    if (!renderer || is_new || learned_with != std::pair(image.seed, image.max_depth)) trainer = {};
    if (!renderer) {
        renderer = std::make_unique<Renderer>(input_.scene, options.execution);
    } else if (is_new) {
        renderer->update(change_);
    }
    change_ = Renderer::Change::Arrangement;
    renderer_ = std::move(renderer);
}

const Renderer& PreparedScene::for_render(const Options& options) {
    build(options);
    if (needs_metering_) {
        std::unique_ptr<Renderer> renderer = std::move(renderer_);  // As in `build`.
        expose_automatically(input_.scene, *renderer);
        renderer_ = std::move(renderer);
        needs_metering_ = false;
    }
    return *renderer_;
}

RayCaster PreparedScene::for_queries(const Options& options) {
    build(options);
    return renderer_->caster();
}

}  // namespace glimt
