#include <glimt/base/error.h>
#include <glimt/film/film.h>

#include <fmt/core.h>

#include <cmath>

namespace glimt {
namespace {

Film blank_film(const FilmFormat& format, double units_per_radiance, size_t pixels, size_t layer_size) {
    if (layer_count * layer_size > UINT32_MAX) {
        throw Error({}, fmt::format("a film of {} pixels is too large", pixels), "render it in crops");
    }
    const std::array<bool, layer_count> is_needed{true,
                                                  format.has_alpha || format.has_matte || format.has_signs,
                                                  format.has_catchers,
                                                  format.has_catchers,
                                                  format.has_catchers,
                                                  format.has_albedo || format.is_guide,
                                                  format.is_guide};
    Film film{format, units_per_radiance, static_cast<uint32_t>(pixels), static_cast<uint32_t>(layer_size), {}};
    uint32_t cells = 0;
    for (size_t i = 0; i < layer_count; ++i) {
        film.starts[i] = is_needed[i] ? cells : Film::never;
        cells += is_needed[i] ? film.layer_size : 0;
    }
    film.sums.resize(cells);
    return film;
}

}  // namespace

Film make_film(const FilmFormat& format, double brightness) {
    constexpr int bits_below_brightness = 56;
    const int exponent = brightness > 0 && std::isfinite(brightness) ? std::ilogb(brightness) : 0;
    const size_t pixels = static_cast<size_t>(format.region.width) * format.region.height;
    return blank_film(format, std::ldexp(1.0, bits_below_brightness - exponent), pixels,
                      format.has_signs ? 2 * pixels : pixels);
}

Film slate_for(const Film& film, uint32_t pixel_count) {
    return blank_film(film.format, film.units_per_radiance, pixel_count, pixel_count);
}

}  // namespace glimt
