#include <glimt/inspect/diagnosis.h>
#include <glimt/render/arena.h>
#include <glimt/render/develop.h>
#include <glimt/scene/missing.h>
#include <glimt/scene/moment.h>
#include <glimt/session/overrides.h>
#include <glimt/session/prepared_scene.h>
#include <glimt/studio/metering.h>
#include <glimt/studio/studio.h>

#include <utility>

namespace glimt {

Director::Original Director::original_of(Scene& scene) {
    Original original{scene.convention, scene.image, std::exchange(scene.cameras, {}), scene.lights,
                      scene.animation.nodes.size()};
    for (size_t i = 0; i < scene.objects.size(); ++i) {
        if (!scene.objects[i].mount.empty()) original.carried.emplace_back(i, scene.objects[i]);
    }
    return original;
}

void Director::restore() {
    staging_.reset();
    if (!original_) return;
    Scene& scene = input_.scene;
    Original& original = *original_;
    strike_ground(scene);
    if (std::exchange(scene.image, original.image).time != original.image.time) pose(scene);
    for (auto& [index, object] : original.carried) scene.objects[index] = std::move(object);
    scene.animation.nodes.resize(original.nodes);
    scene.convention = original.convention;
    scene.cameras = std::move(original.cameras);
    scene.lights = std::move(original.lights);
    original_.reset();
}

const Input& Director::input() {
    restore();
    return input_;
}

void Director::check(const Settings& settings, const Warn& warn) {
    if (!is_dressed_for(settings)) check_settings(input(), settings, warn);
}

bool Director::is_dressed_for(const Settings& settings) const {
    return staging_ == settings.staging && frame_.has_value() == settings.frame.has_value();
}

Scene& Director::edit(Renderer::Change change) {
    restore();
    camera_numbers_.clear();
    change_ = std::max(change_, change);
    return input_.scene;
}

std::vector<Camera> Director::cameras_for(const Staging& staging, const std::vector<Camera>& all) {
    if (!staging.camera) return all;
    if (camera_numbers_.empty()) {
        for (size_t i = 0; i < all.size(); ++i) camera_numbers_.emplace(all[i].name, i);
    }
    const auto found = camera_numbers_.find(*staging.camera);
    return found == camera_numbers_.end() ? all : std::vector{all[found->second]};
}

void Director::begin_anew(const Settings& settings) {
    Scene& scene = input_.scene;
    restore();
    scene.cameras = cameras_for(settings.staging, original_.emplace(original_of(scene)).cameras);
    if (input_.is_playing || settings.frame) scene.image.time = scene.image.time.value_or(0);
    override_image(scene, settings.staging);
    settle_camera(scene, settings.staging);
}

const Scene& Director::undressed(const Settings& settings) {
    begin_anew(settings);
    Scene& scene = input_.scene;
    if (settings.frame) scene.image.time = *settings.frame / scene.image.frames_per_second;
    settle_moment(scene, settings.staging, input_.is_model);
    return scene;
}

bool Director::arrange(const Settings& settings) {
    Scene& scene = input_.scene;
    const Staging& staging = settings.staging;
    const bool is_dressed = is_dressed_for(settings);
    if (is_dressed && frame_ == settings.frame) return false;
    if (!is_dressed) {
        begin_anew(settings);
        dress(scene, staging, input_.is_model);
        needs_metering_ = input_.is_model && !staging.exposure;
    }
    frame_ = settings.frame;
    if (frame_) scene.image.time = *frame_ / scene.image.frames_per_second;
    if (is_dressed) {
        pose(scene);
    } else {
        settle_moment(scene, staging, input_.is_model);
    }
    staging_ = staging;
    return true;
}

void Director::build(const Settings& settings) {
    ImageSettings& image = input_.scene.image;
    const auto learned_with = std::pair(image.seed, image.max_depth);
    const bool is_new = arena_for(settings.execution).execute([&] { return arrange(settings); });
    if (original_)
        std::tie(image.spp, image.seed, image.max_depth) =
            std::tie(original_->image.spp, original_->image.seed, original_->image.max_depth);
    override_sampling(image, settings.sampling);

    if (std::exchange(environment_, settings.staging.environment) != settings.staging.environment) {
        change_ = Renderer::Change::Materials;
    }
    // Should this throw, the next call starts afresh.
    std::unique_ptr<Renderer> renderer = std::move(renderer_);
    if (renderer && !renderer->adopt(settings.execution)) renderer.reset();
    if (!renderer || is_new || learned_with != std::pair(image.seed, image.max_depth)) pilot_ = {};
    if (!renderer) {
        renderer = std::make_unique<Renderer>(input_.scene, settings.execution);
    } else if (is_new) {
        renderer->update(change_);
    }
    change_ = Renderer::Change::Arrangement;
    renderer_ = std::move(renderer);
}

const Renderer& Director::set_up(const Settings& settings) {
    build(settings);
    if (needs_metering_) {
        std::unique_ptr<Renderer> renderer = std::move(renderer_);  // As in `build`.
        expose_automatically(input_.scene, *renderer);
        renderer_ = std::move(renderer);
        needs_metering_ = false;
    }
    return *renderer_;
}

Probe Director::probe(const Settings& settings) {
    build(settings);
    return renderer_->probe();
}

Picture Director::shoot(const Settings& settings, const Warn& warn, const Progress& progress) {
    const Renderer& renderer = set_up(settings);
    check_missing(missing_files(scene()), settings.sampling.allow_missing, warn);
    const Request request = request_of(settings.sampling);
    Accumulation accumulation = start_accumulation(renderer, request);
    accumulation.pilot = std::exchange(pilot_, {});
    accumulate(accumulation, renderer,
               {.samples = most_samples(settings.sampling, scene()),
                .seconds = settings.sampling.seconds.value_or(infinity<double>),
                .progress = progress});
    pilot_ = std::move(accumulation.pilot);
    Picture picture = develop(accumulation, renderer, request);
    for (const Message& finding : diagnose(picture, accumulation, renderer)) warn(finding);
    return picture;
}

}  // namespace glimt
