#include <glimt/base/error.h>
#include <glimt/film/film.h>

#include <fmt/core.h>

#include <cmath>

namespace glimt {
namespace {

/// In the film's units, less that of the negative samples.
Rgb<double> signed_sum(const Film& film, Layer layer, uint32_t pixel, bool with_negatives) {
    if (!has(film, layer)) return {};
    Film::Cell sum = film.sums[start_of(film, layer) + pixel];
    if (with_negatives) {
        for (size_t c = 0; c < 3; ++c) sum[c] -= film.sums[start_of(film, layer) + film.pixel_count + pixel][c];
    }
    return {static_cast<double>(sum[0]), static_cast<double>(sum[1]), static_cast<double>(sum[2])};
}

/// The share of a caught shadow that a pixel keeps. The outermost ones keep none.
double shadow_kept(const FilmFormat& format, uint32_t pixel) {
    if (format.shadow_margin == 0) return 1;
    const auto ramp = [&](int at, int side) {
        const double t = min(min(at, side - 1 - at) / double{format.shadow_margin}, 1.0);
        return t * (2 - t);
    };
    const Region& region = format.region;
    return ramp(region.x + static_cast<int>(pixel) % region.width, format.frame_width) *
           ramp(region.y + static_cast<int>(pixel) / region.width, format.frame_height);
}

struct Developed {
    Rgb<double> color;
    double alpha;
};

Developed develop_pixel(const Film& film, uint32_t pixel, int samples) {
    // With very few samples, the negative ones may be as many as the others. They are then left out.
    const bool with_negatives = film.format.has_signs && signed_sum(film, Layer::Coverage, pixel, true).r > 0;
    const auto sum = [&](Layer layer) { return signed_sum(film, layer, pixel, with_negatives); };
    const auto [all, missed, caught] = sum(Layer::Coverage);
    const double count = has(film, Layer::Coverage) ? all / Film::units_per_sample : samples;
    if (count == 0) return {};

    const auto share = [](double lit, double open) { return open > 0 ? max(lit, 0.0) / open : 1; };
    const Rgb<double> lit = sum(Layer::Lit), open = sum(Layer::Open);
    const Rgb<double> shade{share(lit.r, open.r), share(lit.g, open.g), share(lit.b, open.b)};
    const double unshadowed = 1 - max(1 - share(mean(lit), mean(open)), 0.0) * shadow_kept(film.format, pixel);
    return {(sum(Layer::Light) + sum(Layer::Behind) * shade) / grey(film.units_per_radiance * count),
            film.format.has_alpha ? clamp(1 - (missed + caught * unshadowed) / all, 0.0, 1.0) : 1};
}

Rgb<double> balanced(Rgb<double> color, const FilmFormat& format) {
    if (!format.white_balance) return color;
    const auto [r, g, b] = to_world(*format.white_balance, Vector<double>{color.r, color.g, color.b});
    return {r, g, b};
}

}  // namespace

Film make_film(const FilmFormat& format, double brightness) {
    constexpr int bits_below_brightness = 56;
    constexpr size_t all_layers = static_cast<size_t>(Layer::Lit) + 1;
    const int exponent = brightness > 0 && std::isfinite(brightness) ? std::ilogb(brightness) : 0;
    const size_t pixels = static_cast<size_t>(format.region.width) * format.region.height;
    const size_t layer_size = format.has_signs ? 2 * pixels : pixels;
    if (all_layers * layer_size > UINT32_MAX) {
        throw Error({}, fmt::format("a film of {} pixels is too large", pixels), "render it in crops");
    }
    const size_t layers_without_catchers = format.has_alpha || format.has_signs ? 2 : 1;
    return {format, std::ldexp(1.0, bits_below_brightness - exponent), static_cast<uint32_t>(pixels),
            static_cast<uint32_t>(layer_size),
            std::vector<Film::Cell>(layer_size * (format.has_catchers ? all_layers : layers_without_catchers))};
}

Image develop(const Film& film, int samples) {
    const FilmFormat& format = film.format;
    const int channels = format.has_alpha ? 4 : 3;
    std::vector<float> values;
    values.reserve(static_cast<size_t>(channels) * film.pixel_count);
    for (uint32_t pixel = 0; pixel < film.pixel_count; ++pixel) {
        const auto [color, alpha] = develop_pixel(film, pixel, samples);
        const Rgb<float> exposed = cast<float>(balanced(color, format) * format.sensitivity);
        values.insert(values.end(), {exposed.r, exposed.g, exposed.b});
        if (format.has_alpha) values.push_back(static_cast<float>(alpha));
    }
    return {format.region.width, format.region.height, channels, std::move(values)};
}

}  // namespace glimt
