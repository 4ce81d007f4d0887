#pragma once

#include <glimt/image/image.h>
#include <glimt/math/rgb.h>
#include <glimt/scene/scene.h>

#include <array>
#include <vector>

namespace glimt {

/// Sums of light in fixed point. Integers add to the same bits in any order, so the picture cannot depend on how the
/// work is split. With 128 of them, one unit serves both a lamp's filament and the darkest corner of its room.
struct Film {
    using Fixed = __int128_t;

    int width = 0, height = 0;
    /// A power of two.
    double units_per_radiance = 1;
    /// In rows from the top.
    std::vector<std::array<Fixed, 3>> sums;
};

/// A black film for a scene whose greatest radiance is within a factor of a billion or so of `brightness`.
[[nodiscard]] Film make_film(int width, int height, double brightness);

/// The mean of `samples` samples in every pixel.
[[nodiscard]] Image develop(const Film& film, int samples);

inline namespace GLIMT_ISA {

/// Adds light to a pixel, unless it is not finite or might overflow the sum. Says whether it did.
[[nodiscard]] inline bool add(Film& film, uint32_t pixel, Rgb<float> light) {
    const std::array units{light.r * film.units_per_radiance, light.g * film.units_per_radiance,
                           light.b * film.units_per_radiance};
    const double size = abs(units[0]) + abs(units[1]) + abs(units[2]);
    auto& sums = film.sums[pixel];
    if (size < 0x1p63) [[likely]] {  // One instruction converts these.
        for (size_t c = 0; c < 3; ++c) sums[c] += static_cast<int64_t>(units[c]);
        return true;
    }
    if (!(size < 0x1p102)) return false;
    for (size_t c = 0; c < 3; ++c) sums[c] += static_cast<Film::Fixed>(units[c]);
    return true;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
