#include <glimt/base/stopwatch.h>
#include <glimt/film/develop.h>
#include <glimt/render/accumulation.h>
#include <glimt/render/arena.h>

#include <fmt/core.h>

#include <algorithm>

namespace glimt {
namespace {

/// A limit on samples darkens a picture by an amount that depends on how they are drawn. Caught shadows hold most of a
/// picture's noise, and splitting does not reach them.
bool learns(const Accumulation& accumulation) {
    const FilmFormat& format = accumulation.film.format;
    return accumulation.request.learns && format.sample_limit == infinity<float> && !format.has_catchers;
}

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

void add_round(Accumulation& accumulation, const Renderer& renderer, const World& world, int end, double darkest,
               const Progress& progress) {
    auto& [request, region, film, spread, samples, counts, pilot] = accumulation;
    counts = counts + renderer.trace(world, film, samples, end, progress);
    samples = end;
    if (spread.pixels.empty() || !ends_batch(samples)) return;
    arena_for(renderer.execution()).execute([&, &a = accumulation] {
        end_batch(a.spread, a.film, end);
        if (a.request.noise) stop_quiet_pixels(a.film, a.spread, end, *a.request.noise, darkest);
    });
}

/// For each pixel: the bytes of a film of that format.
size_t film_bytes(const Renderer& renderer, FilmFormat format) {
    format.region = {0, 0, 1, 1};
    return renderer.make_film(format).sums.size() * sizeof(Film::Cell);
}

/// For each pixel: the bytes that `develop` takes.
size_t picture_bytes(const Renderer& renderer, const FilmFormat& format, const Request& request) {
    size_t channels = format.has_alpha ? 4 : 3;
    for (const Pass pass : request.passes) channels += blank_pass(pass, 0, 0).channels;
    const bool has_guides = request.passes.contains(Pass::GuideAlbedo);
    return channels * sizeof(float) + (has_guides ? film_bytes(renderer, guide_format(format)) : 0);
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
    return {.region = format.region, .has_alpha = format.has_alpha, .has_signs = format.has_signs, .is_guide = true};
}

Accumulation start_accumulation(const Renderer& renderer, const Request& request, Margin margin) {
    FilmFormat format = renderer.film_format();
    format.has_matte = request.passes.contains(Pass::Alpha);
    format.has_albedo = request.passes.contains(Pass::Albedo);
    const Region region = format.region;
    if (request.noise && margin == Margin::With)
        format.region = with_whole_blocks(region, format.frame_width, format.frame_height);
    const size_t pixels = static_cast<size_t>(format.region.width) * format.region.height;
    const bool has_spread = request.noise || request.passes.contains(Pass::Variance);
    const size_t to_develop = picture_bytes(renderer, format, request);
    try {
        Accumulation accumulation{request, region, renderer.make_film(format)};
        Film& film = accumulation.film;
        if (has_spread) accumulation.spread.pixels.resize(pixels);
        if (request.noise || request.shard.count > 1) film.stops.resize(pixels);
        for (size_t pixel = 0; pixel < film.stops.size(); ++pixel) {
            film.stops[pixel] = holds(request.shard, pixel, format.region.width) ? Film::never : 0;
        }
        try_memory(pixels * to_develop);
        return accumulation;
    } catch (const std::bad_alloc&) {
        throw PictureTooLarge(pixels *
                              (film_bytes(renderer, format) + (has_spread ? sizeof(Spread::Moments) : 0) + to_develop));
    }
}

void accumulate(Accumulation& accumulation, const Renderer& renderer, const Schedule& schedule) {
    constexpr double first_paths = 1 << 18;  // Enough to time, and soon done in any scene.
    const Stopwatch clock;
    const int& samples = accumulation.samples;
    const int start = samples;
    const double darkest = accumulation.request.noise ? darkest_value(renderer) : 0;
    double wanted = min(first_paths / accumulation.film.pixel_count, schedule.seconds < infinity<double> ? 1 : 1e9);
    for (double noisy = share_still_noisy(accumulation); samples < schedule.samples && noisy > 0;) {
        World world = renderer.world();
        int end = static_cast<int>(clamp(samples + std::round(wanted), samples + 1, schedule.samples));
        if (!accumulation.spread.pixels.empty()) end = min(end, next_batch_end(samples));
        if (learns(accumulation)) {
            world.forecast = accumulation.pilot.forecast_for(renderer, samples, accumulation.counts);
            end = min(end, Pilot::next_flight(renderer.scene().image, samples));
        }
        const int first = samples;
        const Stopwatch round;
        add_round(accumulation, renderer, world, end, darkest, [&](double done) {
            if (!schedule.progress) return;
            const double by_count = (first - start + done * (end - first)) / (schedule.samples - start);
            schedule.progress(min(max(max(by_count, 1 - noisy), clock.seconds() / schedule.seconds), 0.999));
        });
        const double samples_per_second = (end - first) / max(round.seconds(), 1e-9);
        if (schedule.after_round && !schedule.after_round()) break;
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
