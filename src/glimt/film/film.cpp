#include <glimt/film/film.h>

#include <cmath>

namespace glimt {

Film make_film(int width, int height, double brightness) {
    constexpr int bits_below_brightness = 56;
    const int exponent = brightness > 0 && std::isfinite(brightness) ? std::ilogb(brightness) : 0;
    return {width, height, std::ldexp(1.0, bits_below_brightness - exponent),
            std::vector<std::array<Film::Fixed, 3>>(static_cast<size_t>(width) * height)};
}

Image develop(const Film& film, int samples) {
    std::vector<float> values;
    values.reserve(3 * film.sums.size());
    for (const auto& pixel : film.sums) {
        for (const Film::Fixed sum : pixel) {
            values.push_back(static_cast<float>(static_cast<double>(sum) / (film.units_per_radiance * samples)));
        }
    }
    return {film.width, film.height, 3, std::move(values)};
}

}  // namespace glimt
