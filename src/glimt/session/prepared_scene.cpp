#include <glimt/camera/turntable.h>
#include <glimt/image/colorimetry.h>
#include <glimt/render/arena.h>
#include <glimt/render/cameras.h>
#include <glimt/render/texture_detail.h>
#include <glimt/scene/area_lights.h>
#include <glimt/scene/moment.h>
#include <glimt/session/prepared_scene.h>
#include <glimt/session/serialize.h>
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
    fit_cameras_to_image(scene);
}

/// Gives a model the studio, and any scene the light and the look that are asked for.
/// Says whether the studio has supplied the light.
bool apply_lighting(Scene& scene, const Overrides& overrides, std::optional<Frame<double>> lit_for) {
    const std::shared_ptr<const Image>& map = overrides.environment.image;
    scene.cameras = cameras_of(scene);
    bool is_supplied = false;
    if (scene.wants_studio) {
        if (overrides.ignore_lights) scene.lights.clear();
        is_supplied = set_up_studio(scene, {.environment = map,
                                            .look = overrides.studio_look ? overrides.studio_look : scene.studio_look,
                                            .has_ground = !overrides.no_ground,
                                            .lit_for = lit_for});
        const bool has_soft_boxes = is_supplied && !map && scene.lights.size() == 1 &&
                                    is_environment(scene.lights.front()) &&
                                    !std::get<EnvironmentLight>(scene.lights.front().source).sun;
        scene.light_follows_camera =
            !overrides.fixed_light && ((overrides.view && has_soft_boxes) ||
                                       (overrides.turntable && std::ranges::any_of(scene.lights, is_environment)));
    } else if (map) {
        light_with_map(scene, map);
    }
    add_area_light_objects(scene);
    if (overrides.environment_degrees || overrides.environment_strength) {
        adjust_environment(scene, overrides.environment_degrees.value_or(0),
                           static_cast<float>(overrides.environment_strength.value_or(1)));
    }
    ImageSettings& image = scene.image;
    if (overrides.background) image.background = overrides.background;
    if (overrides.transparent) image.transparent = true;
    if (overrides.clamp) image.sample_limit = static_cast<float>(*overrides.clamp / image.sensitivity);
    if (overrides.white_balance) image.white_balance = white_balance_for(xyz_of(blackbody(*overrides.white_balance)));
    image.tone_map = overrides.tone_map.value_or(image.tone_map);
    if (overrides.exposure) {
        image.exposure = overrides.exposure->stops;
        image.has_auto_exposure = overrides.exposure->is_auto;
    }
    return is_supplied;
}

void apply_time(Scene& scene, const Overrides& overrides) {
    if (overrides.turntable)
        add_turntable(scene, *overrides.turntable / scene.image.frames_per_second,
                      scene.wants_studio && !overrides.fixed_light);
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
    remove_area_light_objects(scene);
    remove_ground(scene);
    scene.light_follows_camera = false;
    if (std::exchange(scene.image, original.image).time != original.image.time) pose(scene);
    for (auto& [index, object] : original.animated) scene.objects[index] = std::move(object);
    if (original.undisplaced) undo_displacement(scene, *original.undisplaced);
    has_new_shapes_ |= original.undisplaced.has_value();
    if (texture_levels_.restore(scene)) change_ = Renderer::Change::Materials;
    if (original.replaced) {
        scene.materials = std::move(original.replaced->materials);
        scene.textures.resize(original.replaced->textures);
        scene.media.resize(original.replaced->media);
        change_ = Renderer::Change::Materials;
    }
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
    auto& original = original_.emplace(original_of(scene));
    scene.cameras = cameras_for(options.overrides, original.cameras);
    if (!options.overrides.materials.empty()) {
        original.replaced = {scene.materials, scene.textures.size(), scene.media.size()};
        change_ = Renderer::Change::Materials;
        json::apply_presets(scene, options.overrides.materials);
    }
    if (input_.is_playing || options.frame) scene.image.time = scene.image.time.value_or(0);
    apply_image(scene, options.overrides);
    apply_camera(scene, options.overrides);
    arena_for(options.execution).execute([&] {
        if (texture_levels_.load_whole(scene)) change_ = Renderer::Change::Materials;
        if (!has_displacement(scene)) return;
        has_new_shapes_ = true;
        displace(scene, cameras_drawn(scene), options.overrides.turntable.has_value(),
                 original_->undisplaced.emplace());
    });
}

const Scene& PreparedScene::without_studio(const Options& options) {
    begin_anew(options);
    Scene& scene = input_.scene;
    if (options.frame) scene.image.time = *options.frame / scene.image.frames_per_second;
    apply_time(scene, options.overrides);
    return scene;
}

Scene PreparedScene::release(const Options& options) && {
    (void)without_studio(options);
    return std::move(input_.scene);
}

const Scene& PreparedScene::posed(const Options& options) {
    return has_applied(options, Needs::Geometry) ? input_.scene : without_studio(options);
}

std::optional<Frame<double>> PreparedScene::studio_pose(const Overrides& overrides) const {
    if (!input_.scene.wants_studio || ((overrides.view || overrides.turntable) && !overrides.fixed_light))
        return std::nullopt;
    if (input_.first_pose) return input_.first_pose;
    if (original_ && !original_->cameras.empty()) return original_->cameras.front().pose;
    return overrides.fixed_light ? std::optional(frame_automatically(input_.scene).pose) : std::nullopt;
}

bool PreparedScene::serves(Needs needs) const {
    return needs == applied_for_ || (needs < applied_for_ && input_.scene.area_light_count == 0);
}

bool PreparedScene::has_applied(const Options& options, Needs needs) const {
    return has_overrides_of(options) && serves(needs) && frame_ == options.frame;
}

void PreparedScene::apply(const Options& options, Needs needs) {
    Scene& scene = input_.scene;
    const Overrides& overrides = options.overrides;
    const bool has_overrides = has_overrides_of(options) && serves(needs);
    if (!has_overrides) {
        begin_anew(options);
        applied_for_ = needs;
        if (needs == Needs::Picture) {
            // The studio's light suits an exposure of 0. So may a map in its place, unless the user asks.
            meters_environment_ = !apply_lighting(scene, overrides, studio_pose(overrides)) ||
                                  (overrides.exposure && overrides.environment.image);
        } else if (scene.cameras.empty()) {
            // Any will do, and framing one would read every vertex.
            scene.cameras.emplace_back().pose.origin =
                scene.objects.empty() ? Point<double>{} : scene.objects.front().placement.origin;
        }
        needs_metering_ =
            scene.image.has_auto_exposure.value_or(std::ranges::any_of(scene.lights, &Light::is_photometric));
    }
    frame_ = options.frame;
    if (frame_) scene.image.time = *frame_ / scene.image.frames_per_second;
    if (has_overrides) {
        pose(scene);
    } else {
        apply_time(scene, overrides);
    }
    overrides_ = overrides;
}

void PreparedScene::build(const Options& options, Needs needs, bool refits) {
    ImageSettings& image = input_.scene.image;
    const auto learned_with = std::pair(image.seed, image.max_depth);
    Execution execution = options.execution;
    execution.refits = refits;
    const bool is_new = !has_applied(options, needs);
    if (is_new) arena_for(execution).execute([&] { apply(options, needs); });
    image.spp = options.spp.value_or(loaded_image().spp);
    image.seed = options.seed.value_or(loaded_image().seed);
    image.max_depth = options.max_depth ? options.max_depth : loaded_image().max_depth;

    // The materials of the studio's ground and of area lights follow the lights.
    const Scene& scene = input_.scene;
    Chunks materials;
    for (const Object& object : std::span(scene.objects).subspan(own_object_count(scene)))
        materials.push_back(to_chunks(scene.materials[object.parts.front().material]).front());
    if (std::exchange(added_materials_, materials) != materials) change_ = Renderer::Change::Materials;
    // Should this throw, the next call starts afresh.
    std::unique_ptr<Renderer> renderer = std::move(renderer_);
    if (std::exchange(has_new_shapes_, false) || (renderer && !renderer->adopt(execution))) renderer.reset();
    if (!renderer || is_new || learned_with != std::pair(image.seed, image.max_depth)) trainer = {};
    if (!renderer) {
        renderer = std::make_unique<Renderer>(input_.scene, execution);
    } else if (is_new) {
        renderer->update(change_);
    }
    if (is_new && applied_for_ == Needs::Picture && texture_levels_.are_reduced()) {
        const auto load = [&] { return texture_levels_.load(input_.scene, needed_levels(*renderer)); };
        if (arena_for(execution).execute(load)) renderer->update(Renderer::Change::Materials);
    }
    if (!refits) renderer->undo_refits();
    change_ = Renderer::Change::Arrangement;
    renderer_ = std::move(renderer);
}

bool PreparedScene::is_short(const Options& options) const {
    // At about this many samples for each face, a new BVH costs what its faster rays save.
    constexpr double samples_per_face = 8, samples_per_second = 1e6;
    const ImageSettings& image = loaded_image();
    const auto [width, height] = options.overrides.size.value_or(std::array{image.width, image.height});
    const double samples = options.seconds
                               ? *options.seconds * samples_per_second
                               : 1.0 * width * height * (options.no_color ? 1 : options.spp.value_or(image.spp));
    return renderer_ && samples < samples_per_face * static_cast<double>(renderer_->compiled().primitives.faces.size());
}

const Renderer& PreparedScene::for_render(const Options& options) {
    build(options, Needs::Picture, options.refit || is_short(options));
    if (needs_metering_ && !options.no_color) {
        std::unique_ptr<Renderer> renderer = std::move(renderer_);  // As in `build`.
        expose_automatically(input_.scene, *renderer, meters_environment_);
        renderer_ = std::move(renderer);
        needs_metering_ = false;
    }
    return *renderer_;
}

RayCaster PreparedScene::for_queries(const Options& options, Needs needs) {
    build(options, needs, true);
    return renderer_->caster();
}

}  // namespace glimt
