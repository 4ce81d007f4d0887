#pragma once

#include <glimt/math/rgb.h>
#include <glimt/scene/scene.h>

#include <array>
#include <functional>
#include <vector>

namespace glimt {

/// What a film records. A plain picture needs only the first layer.
enum class Layer : uint8_t {
    Light,
    /// Counts of samples: all, those that met nothing, and those that met nothing behind a shadow catcher.
    Coverage,
    /// The light from behind shadow catchers.
    Behind,
    /// The light that would fall on them if nothing were in the way, and the light that does.
    Open,
    Lit,
    /// These count in samples, as `Coverage` does.
    Albedo,
    Normal,
};
inline constexpr size_t layer_count = static_cast<size_t>(Layer::Normal) + 1;

struct FilmFormat {
    /// The part of the frame that it holds.
    Region region{};
    bool has_alpha = false;
    bool has_catchers = false;
    /// Whether samples may count against their pixel, as those in the negative lobes of a filter do.
    bool has_signs = false;
    /// Whether it counts misses although the picture has no alpha.
    bool has_matte = false;
    bool has_albedo = false;
    /// A denoiser's guide: paths follow mirrors and glass, and leave the albedo and normal of the first rough surface.
    bool is_guide = false;
    /// See `ImageSettings`.
    float sensitivity = 1;
    float sample_limit = infinity<float>;
    Basis<double> limited_channels{};
    /// What the camera sees through tinted glass, on a film with alpha. A cut-out is taken to lie on white.
    Rgb<float> background{1, 1, 1};
    /// The share of a caught shadow that the alpha keeps at an image point, if not all.
    std::function<double(Vector2<double>)> shadow_kept{};
    int frame_width = 0, frame_height = 0;
    std::optional<Basis<double>> white_balance{};
};

/// Sums of light in fixed point. Integers add to the same bits in any order, so the picture cannot depend on how the
/// work is split. With 128 of them, one unit serves both a lamp's filament and the darkest corner of its room.
struct Film {
    using Fixed = __int128_t;
    using Cell = std::array<Fixed, 3>;

    static constexpr double units_per_sample = 0x1p32;
    static constexpr uint32_t never = UINT32_MAX;

    FilmFormat format;
    /// A power of two.
    double units_per_radiance = 1;
    uint32_t pixel_count = 0, layer_size = 0;
    /// Layer after layer. Each has its pixels in rows from the top, and then again for negative samples.
    std::vector<Cell> sums;
    /// The number of each layer's first cell; `never` if the film lacks it.
    std::array<uint32_t, layer_count> starts{};
    /// For each pixel, the count of samples at which it has stopped, or `never`. Empty if none can stop.
    std::vector<uint32_t> stops{};
};

/// A black film for a scene whose greatest radiance is within a factor of a billion or so of `brightness`.
/// Throws `Error` if it would be too large.
[[nodiscard]] Film make_film(const FilmFormat& format, double brightness);

/// A black film of the same kind, with another count of pixels and no place for negative samples.
[[nodiscard]] Film slate_for(const Film& film, uint32_t pixel_count);

/// What a pixel has of a render's `samples`.
[[nodiscard]] inline uint32_t samples_of(const Film& film, uint32_t pixel, int samples) {
    return min(static_cast<uint32_t>(samples), film.stops.empty() ? Film::never : film.stops[pixel]);
}

inline namespace GLIMT_ISA {

/// The number of a layer's first cell. It is past all cells if the film lacks that layer.
inline uint32_t start_of(const Film& film, Layer layer) { return film.starts[static_cast<size_t>(layer)]; }

inline bool has(const Film& film, Layer layer) { return start_of(film, layer) != Film::never; }

/// Adds light to a cell, unless it is not finite or might overflow the sum. Says whether it did.
[[nodiscard]] inline bool add(Film& film, uint32_t cell, Rgb<float> light) {
    const std::array units{light.r * film.units_per_radiance, light.g * film.units_per_radiance,
                           light.b * film.units_per_radiance};
    const double size = abs(units[0]) + abs(units[1]) + abs(units[2]);
    auto& sums = film.sums[cell];
    if (size < 0x1p63) [[likely]] {  // One instruction converts these.
        for (size_t c = 0; c < 3; ++c) sums[c] += static_cast<int64_t>(units[c]);
        return true;
    }
    if (!(size < 0x1p102)) return false;
    for (size_t c = 0; c < 3; ++c) sums[c] += static_cast<Film::Fixed>(units[c]);
    return true;
}

/// Adds to a layer that counts in samples. The cell is in the first layer, or behind a catcher.
inline void add_share(Film& film, Layer layer, uint32_t cell, Rgb<float> share) {
    if (!(abs(share.r) + abs(share.g) + abs(share.b) < 0x1p20f)) return;
    auto& sums = film.sums[start_of(film, layer) + (cell < film.layer_size ? cell : cell % film.layer_size)];
    sums[0] += static_cast<int64_t>(Film::units_per_sample * share.r);
    sums[1] += static_cast<int64_t>(Film::units_per_sample * share.g);
    sums[2] += static_cast<int64_t>(Film::units_per_sample * share.b);
}

/// Counts a sample of a cell of the first layer, on a film with signs. On others, all samples count.
inline void count_sample(Film& film, uint32_t cell) {
    film.sums[start_of(film, Layer::Coverage) + cell][0] += static_cast<int64_t>(Film::units_per_sample);
}

/// Counts the share of a sample that met nothing. Its cell is in the first layer, or behind a catcher.
inline void count_miss(Film& film, uint32_t cell, float share) {
    add_share(film, Layer::Coverage, cell, cell < film.layer_size ? Rgb<float>{0, share, 0} : Rgb<float>{0, 0, share});
}

}  // namespace GLIMT_ISA
}  // namespace glimt
