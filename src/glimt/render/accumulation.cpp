#include <glimt/base/stopwatch.h>
#include <glimt/render/accumulation.h>
#include <glimt/render/arena.h>

#include <algorithm>

namespace glimt {
namespace {

/// A limit on samples darkens a picture by an amount that depends on how they are drawn. Caught shadows hold most of a
/// picture's noise, and splitting does not reach them.
bool learns(const Accumulation& accumulation) {
    const FilmFormat& format = accumulation.film.format;
    return accumulation.request.learns && format.sample_limit == infinity<float> && !format.has_catchers;
}

void add_round(Accumulation& accumulation, const Renderer& renderer, const World& world, int end,
               const Progress& progress) {
    auto& [request, film, spread, samples, counts, pilot] = accumulation;
    counts = counts + renderer.trace(world, film, samples, end, progress);
    samples = end;
    if (spread.pixels.empty() || !ends_batch(samples)) return;
    arena_for(renderer.execution()).execute([&, &a = accumulation] {
        end_batch(a.spread, a.film, end);
        if (a.request.noise) stop_quiet_pixels(a.film, a.spread, end, *a.request.noise);
    });
}

}  // namespace

Accumulation start_accumulation(const Renderer& renderer, const Request& request) {
    FilmFormat format = renderer.film_format();
    format.has_matte = request.passes.contains(Pass::Alpha);
    format.has_albedo = request.passes.contains(Pass::Albedo);
    Accumulation accumulation{request, renderer.make_film(format)};
    Film& film = accumulation.film;
    if (request.noise || request.passes.contains(Pass::Variance)) accumulation.spread.pixels.resize(film.pixel_count);
    if (request.noise || request.shard.count > 1) film.stops.resize(film.pixel_count);
    for (size_t pixel = 0; pixel < film.stops.size(); ++pixel) {
        film.stops[pixel] = holds(request.shard, pixel, format.region.width) ? Film::never : 0;
    }
    return accumulation;
}

void accumulate(Accumulation& accumulation, const Renderer& renderer, const Schedule& schedule) {
    constexpr double first_paths = 1 << 18;  // Enough to time, and soon done in any scene.
    const Stopwatch clock;
    const int& samples = accumulation.samples;
    const int start = samples;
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
        add_round(accumulation, renderer, world, end, [&](double done) {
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
    return static_cast<double>(std::ranges::count(film.stops, Film::never)) / film.pixel_count;
}

double mean_samples(const Accumulation& accumulation) {
    const Film& film = accumulation.film;
    if (!accumulation.request.noise) return accumulation.samples;
    double sum = 0;
    for (uint32_t pixel = 0; pixel < film.pixel_count; ++pixel) sum += samples_of(film, pixel, accumulation.samples);
    return sum / film.pixel_count;
}

}  // namespace glimt
