#include <glimt/film/resolve.h>
#include <glimt/image/finish.h>
#include <glimt/math/elementary.h>
#include <glimt/render/arena.h>
#include <glimt/render/cameras.h>
#include <glimt/scene/moment.h>
#include <glimt/studio/metering.h>
#include <glimt/studio/studio.h>

#include <algorithm>
#include <cmath>

namespace glimt {
namespace {

/// The largest channel of each non-black pixel, sorted by whether its light is mostly reflected, or mostly straight
/// from an emitter or the sky.
struct Readings {
    std::vector<float> reflected, emitted;
};

void take_readings(Readings& readings, const Renderer& renderer) {
    constexpr int samples = 16, depth = 12;
    const auto film_to = [&](int max_depth) {
        Film film = renderer.make_film(renderer.film_format());
        renderer.trace(renderer.world(max_depth, *renderer.compiled().accelerator), film, 0, samples);
        return film;
    };
    const Film all = film_to(depth), direct = film_to(0);
    for (uint32_t pixel = 0; pixel < all.pixel_count; ++pixel) {
        const double light = max_component(color_of(all, pixel, samples));
        const bool is_emitted = 2 * max_component(color_of(direct, pixel, samples)) > light;
        if (light > 0) (is_emitted ? readings.emitted : readings.reflected).push_back(static_cast<float>(light));
    }
}

/// Meters the scene. An animation is metered at the same few times, whichever frame is rendered.
Readings readings_of(Scene& scene, Renderer& renderer) {
    constexpr int longer_side = 64, moments = 3;
    ImageSettings& image = scene.image;
    const int side = max(image.width, image.height);
    image.crop.reset();
    image.seed = 0;
    resize_image(scene, max(image.width * longer_side / side, 1), max(image.height * longer_side / side, 1));
    const auto span = image.time ? time_span_of(scene) : std::nullopt;
    Readings readings;
    for (int moment = 0; moment < (span ? moments : 1); ++moment) {
        if (span) {
            image.time = mix((*span)[0], (*span)[1], (moment + 0.5) / moments);
            pose(scene);
        }
        renderer.update(Renderer::Change::Arrangement);
        take_readings(readings, renderer);
    }
    return readings;
}

/// The exposure in stops. It is 0 while the median and the highlights are within `latitude` times their targets.
double exposure_for(std::vector<float> light, double latitude) {
    // The neutral tone map gives these the sRGB codes 85, 171, 237 and 252.
    constexpr double dim = 0.13, middle = 0.45, bright = 0.9, burnt = 3;
    if (light.empty()) return 0;
    std::ranges::sort(light);
    const double median = light[light.size() / 2], highlights = light[light.size() * 19 / 20];
    if (median >= dim && median <= bright * latitude && highlights <= burnt * latitude) return 0;
    const double gain = min(clamp(1 / highlights, 1.2 * dim / median, middle / median), burnt / highlights);
    return logarithm(gain) * std::numbers::log2e;
}

}  // namespace

void expose_automatically(Scene& scene, Renderer& renderer, bool counts_environment) {
    const bool has_lights = std::ranges::any_of(scene.lights, [&](const Light& light) {
        const auto* environment = std::get_if<EnvironmentLight>(&light.source);
        return environment == nullptr || environment->sun || counts_environment;
    });
    const auto is_strong = [](const Material& material) { return max_component(material.emission.value) > 1; };
    if (!has_lights && std::ranges::none_of(scene.materials, is_strong)) return;

    const ImageSettings image = scene.image;
    const std::vector<Camera> cameras = scene.cameras;
    const auto restore = [&] {
        scene.image = image;
        scene.cameras = cameras;
        if (image.time) pose(scene);
    };
    Readings readings;
    try {
        arena_for(renderer.execution()).execute([&] { readings = readings_of(scene, renderer); });
    } catch (...) {
        restore();
        throw;
    }
    restore();
    renderer.update(Renderer::Change::Arrangement);

    // Emitters may clip to white. A model that the studio lights, or that is emissive, is never brightened.
    const bool is_lit = has_lights && !readings.reflected.empty();
    const double stops = is_lit ? exposure_for(readings.reflected, 1)
                                : min(exposure_for(has_lights ? readings.emitted : readings.reflected, 2), 0.0);
    const double tenths = std::round(10 * clamp(stops, -Finish::exposure_limit, Finish::exposure_limit));
    scene.image.exposure = static_cast<float>(tenths / 10 + 0.0);
}

}  // namespace glimt
