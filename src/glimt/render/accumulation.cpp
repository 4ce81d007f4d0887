#include <glimt/base/stopwatch.h>
#include <glimt/film/resolve.h>
#include <glimt/render/accumulation.h>
#include <glimt/render/arena.h>

#include <fmt/core.h>

#include <algorithm>

namespace glimt {
namespace {

/// The value below which noise is judged as if a pixel were that bright. It follows the mean of the frame, which is
/// estimated from a few of its rows, so that every crop finds the same.
double darkest_value(const Renderer& renderer) {
    constexpr int most_rows = 32, paths = 1 << 14;
    FilmFormat format = renderer.film_format();
    const int width = format.frame_width, height = format.frame_height, rows = min(most_rows, height);
    const int samples = std::clamp(paths / (rows * width), 1, 16);
    double sum = 0;
    for (int row = 0; row < rows; ++row) {
        format.region = {0, (2 * row + 1) * height / (2 * rows), width, 1};
        Film film = renderer.make_film(format);
        renderer.trace(renderer.world(), film, 0, samples);
        for (uint32_t pixel = 0; pixel < film.pixel_count; ++pixel) sum += abs(mean(color_of(film, pixel, samples)));
    }
    return min(0.01, sum / (rows * width) / 20);
}

/// The mean of `value(pixel)` over the film's pixels that the picture shows.
double mean_over_region(const Accumulation& accumulation, auto value) {
    const Region &shown = accumulation.region, &held = accumulation.film.format.region;
    double sum = 0;
    for (int row = 0; row < shown.height; ++row) {
        const int first = (shown.y - held.y + row) * held.width + shown.x - held.x;
        for (int pixel = first; pixel < first + shown.width; ++pixel) sum += value(pixel);
    }
    return sum / (shown.width * shown.height);
}

/// The world for the next samples. It traces their light pass, if they have one.
World begin_round(Accumulation& accumulation, const Renderer& renderer, const Trainer::Learned& learned,
                  LightTracer& lights) {
    const auto& [cache, irradiance, plan] = learned;
    World world = renderer.world();
    if (!cache.entries.empty()) world.cache = &cache;
    if (!irradiance.entries.empty()) world.irradiance = &irradiance;
    if (plan.allocation.rate > 0) {
        const PassSamples samples = pass_samples(plan, renderer.scene().image, accumulation.samples);
        accumulation.counts.rays += lights.trace_for(renderer, plan, samples, accumulation.film);
        world.light_pass = &lights.pass();
    }
    accumulation.techniques = {plan.allocation.rate, world.irradiance != nullptr};
    return world;
}

/// Says whether every pixel got its samples.
bool add_round(Accumulation& accumulation, const Renderer& renderer, const World& world, const LightTracer& lights,
               int end, double darkest, const Progress& progress, const Cancellation& is_cancelled) {
    Film& film = accumulation.film;
    const std::vector<uint8_t> was_ahead = film.is_ahead;
    accumulation.counts =
        accumulation.counts + renderer.trace(world, film, accumulation.samples, end, progress, is_cancelled);
    if (world.light_pass != nullptr) {
        lights.splat(film, end - accumulation.samples, [&](uint32_t pixel) {
            return (film.stops.empty() || film.stops[pixel] == Film::never) &&
                   (was_ahead.empty() || was_ahead[pixel] == 0) && (film.is_ahead.empty() || film.is_ahead[pixel] != 0);
        });
    }
    if (!film.is_ahead.empty()) return false;
    accumulation.samples = end;
    if (accumulation.variance.pixels.empty() || !ends_batch(end)) return true;
    arena_for(renderer.execution()).execute([&] {
        end_batch(accumulation.variance, film, end);
        const std::optional<double> noise = accumulation.request.noise;
        if (noise) stop_converged_pixels(film, accumulation.variance, end, *noise, darkest);
    });
    return true;
}

/// Where the next round ends if it should have `wanted` samples. A cancelled round is finished first, and none goes
/// past the end of a variance batch, a training iteration or a light pass.
int end_of_round(const Accumulation& accumulation, const ImageSettings& image, const LightPlan& plan, double wanted,
                 int most) {
    const int first = accumulation.samples;
    if (!accumulation.film.is_ahead.empty()) return static_cast<int>(accumulation.film.ahead_samples);
    int end = static_cast<int>(clamp(first + std::round(wanted), first + 1, most));
    if (!accumulation.variance.pixels.empty()) end = min(end, next_batch_end(first));
    if (plan.allocation.rate > 0) {
        const PassSamples pass = pass_samples(plan, image, first);
        end = min(end, pass.first + pass.count);
    }
    return accumulation.request.method.learns ? min(end, Trainer::next_iteration(image, first)) : end;
}

/// For each pixel: the bytes of a film of that format.
size_t film_bytes(const FilmFormat& format) {
    return film_layout(format, 1).sums_per_pixel * (sizeof(int64_t) + sizeof(int16_t)) * signs_of(format);
}

/// For each pixel: the bytes that its picture takes beyond the `held` ones. Data passes are made once those are freed.
size_t picture_bytes(const FilmFormat& format, const Request& request, size_t held) {
    size_t resolved = (has_alpha(format) ? 4 : 3) * sizeof(float), data = 0;
    for (const Pass pass : request.passes) {
        (is_data(pass) ? data : resolved) +=
            blank_pass(pass, 0, 0).channels * layers_of(pass, format.light_groups).size() * sizeof(float);
    }
    const size_t guides = request.passes.contains(Pass::GuideAlbedo) ? film_bytes(guide_format(format)) : 0;
    return resolved + max(guides, data - min(data, held));
}

/// Uses that much memory for a moment. If there is too little, a render should fail before it has traced, not after.
void try_memory(size_t bytes) {
    constexpr size_t page = 4096;
    const std::unique_ptr<char[]> block = std::make_unique_for_overwrite<char[]>(bytes);  // NOLINT(*-avoid-c-arrays)
    for (size_t at = 0; at < bytes; at += page) static_cast<volatile char&>(block[at]) = 0;
}

}  // namespace

PictureTooLarge::PictureTooLarge(size_t bytes)
    : text_(std::make_shared<const std::string>(
          fmt::format("out of memory: the picture needs {} MB besides the scene", bytes / 1'000'000 + 1))) {}

FilmFormat guide_format(const FilmFormat& format) {
    return {.region = format.region,
            .has_transparent_background = format.has_transparent_background,
            .has_negative_weights = format.has_negative_weights,
            .is_guide = true};
}

FilmFormat film_format_for(const Renderer& renderer, const Request& request) {
    FilmFormat format = renderer.film_format();
    format.has_alpha_pass = request.passes.contains(Pass::Alpha);
    format.has_albedo = request.passes.contains(Pass::Albedo);
    format.has_lobe_passes = std::ranges::any_of(request.passes, is_lobe);
    if (request.passes.contains(Pass::Lights)) format.light_groups = light_groups_of(renderer.scene());
    return format;
}

Accumulation start_accumulation(const Renderer& renderer, const Request& request, Margin margin) {
    FilmFormat format = film_format_for(renderer, request);
    const Region region = format.region;
    if (request.noise && margin == Margin::With)
        format.region = with_whole_blocks(region, format.frame_width, format.frame_height);
    const size_t pixels = static_cast<size_t>(format.region.width) * format.region.height;
    const bool has_variance = request.noise || request.passes.contains(Pass::Variance);
    const size_t held = film_bytes(format) + (has_variance ? sizeof(VarianceEstimator::Moments) : 0);
    const size_t to_resolve = picture_bytes(format, request, held);
    try {
        Accumulation accumulation{request, region, renderer.make_film(format)};
        Film& film = accumulation.film;
        if (has_variance) accumulation.variance.pixels.resize(pixels);
        if (request.noise || request.shard.count > 1) film.stops.resize(pixels);
        for (size_t pixel = 0; pixel < film.stops.size(); ++pixel) {
            film.stops[pixel] = holds(request.shard, pixel, format.region.width) ? Film::never : 0;
        }
        try_memory(pixels * to_resolve);
        return accumulation;
    } catch (const std::bad_alloc&) {
        throw PictureTooLarge(pixels * (held + to_resolve));
    }
}

void accumulate(Accumulation& accumulation, const Renderer& renderer, const Schedule& schedule) {
    constexpr double first_paths = 1 << 18;  // Enough to time, and soon done in any scene.
    const Stopwatch clock;
    const ImageSettings& image = renderer.scene().image;
    const int& samples = accumulation.samples;
    const int start = samples;
    const auto is_cancelled = [&] { return schedule.is_cancelled && schedule.is_cancelled(); };
    const double darkest = accumulation.request.noise ? darkest_value(renderer) : 0;
    double wanted = min(first_paths / accumulation.film.pixel_count, schedule.seconds < infinity<double> ? 1 : 1e9);
    LightTracer lights;
    for (double noisy = share_still_noisy(accumulation); samples < schedule.samples && noisy > 0;) {
        const int first = samples;
        const Cancellation is_overdue = [&, since = Stopwatch()] {
            return is_cancelled() && since.seconds() >= schedule.grace_seconds;
        };
        accumulation.counts.rays += accumulation.trainer.train_for(
            renderer, accumulation.request.method, static_cast<uint32_t>(accumulation.film.format.light_groups.size()),
            first, is_overdue);
        if (is_overdue()) break;
        const Trainer::Learned& learned = accumulation.trainer.learned_for(image, first);
        const int end = end_of_round(accumulation, image, learned.plan, wanted, schedule.samples);
        const Stopwatch round;
        const World world = begin_round(accumulation, renderer, learned, lights);
        const auto progress = [&](double done) {
            if (!schedule.progress) return;
            const double by_count = (first - start + done * (end - first)) / (schedule.samples - start);
            schedule.progress(min(max(max(by_count, 1 - noisy), clock.seconds() / schedule.seconds), 0.999));
        };
        if (!add_round(accumulation, renderer, world, lights, end, darkest, progress, is_overdue)) break;
        const double samples_per_second = (end - first) / max(round.seconds(), 1e-9);
        if ((schedule.after_round && !schedule.after_round()) || is_cancelled()) break;
        const double affordable = samples_per_second * (schedule.seconds - clock.seconds());
        if (affordable < 0.5) break;
        wanted = min(samples_per_second * schedule.round_seconds, affordable);
        noisy = share_still_noisy(accumulation);
    }
    if (schedule.progress) schedule.progress(1);
}

double share_still_noisy(const Accumulation& accumulation) {
    const Film& film = accumulation.film;
    if (!accumulation.request.noise) return 1;
    return mean_over_region(accumulation, [&](uint32_t pixel) { return film.stops[pixel] == Film::never ? 1 : 0; });
}

double mean_samples(const Accumulation& accumulation) {
    const Film& film = accumulation.film;
    if (!accumulation.request.noise) return accumulation.samples;
    return mean_over_region(accumulation,
                            [&](uint32_t pixel) { return samples_of(film, pixel, accumulation.samples); });
}

}  // namespace glimt
