#pragma once

#include <glimt/film/fixed_sums.h>
#include <glimt/math/rgb.h>
#include <glimt/scene/light_groups.h>
#include <glimt/scene/scene.h>
#include <glimt/simd/lanes.h>

#include <functional>

namespace glimt {

/// What a film is for. It decides the channels.
struct FilmFormat {
    /// The part of the frame that it holds.
    Region region{};
    /// Whether camera rays that meet nothing lower the alpha, in place of seeing the sky.
    bool has_transparent_background = false;
    /// Whether `background` will then be put behind the picture.
    bool shows_background = false;
    bool has_catchers = false, has_holdouts = false;
    /// Whether a catcher may brighten `background`. Under a near light it does not: far from that there is little light
    /// to compare with, and any noise would show as fireflies.
    bool catches_light = false;
    /// Whether samples may have negative weights, as those in a filter's negative lobes do.
    bool has_negative_weights = false;
    /// For the passes of those names.
    bool has_alpha_pass = false, has_albedo = false, has_lobe_passes = false;
    /// Empty unless each gets a pass.
    LightGroups light_groups{};
    /// For a denoiser: paths follow mirrors and glass, and give the albedo and normal of the first rough surface.
    bool is_guide = false;
    /// See `ImageSettings`.
    float sensitivity = 1;
    float sample_limit = infinity<float>;
    Basis<double> limited_channels{};
    /// What the camera sees through tinted glass, if the background is transparent. A cut-out is taken to lie on white.
    Rgb<float> background{1, 1, 1};
    /// The share of a caught shadow that the alpha keeps at an image point, if not all.
    std::function<double(Vector2<double>)> shadow_kept{};
    int frame_width = 0, frame_height = 0;
    std::optional<Basis<double>> white_balance{};
};

/// Whether that pixel of the frame keeps nothing of a caught shadow. One on a visible sky never fades.
[[nodiscard]] bool has_faded_shadow(const FilmFormat& format, int x, int y);

/// What a camera path does first. The lobe passes have these names, in this order.
enum class FirstLobe : uint8_t { Emission, Diffuse, Specular, Transmission, Volume };
inline constexpr std::array first_lobe_names{"emission", "diffuse", "specular", "transmission", "volume"};

/// One or three of each pixel's sums.
struct FilmChannel {
    /// Light; a pass that splits the last `Color` before it, and is clamped with that; or a sum of sample weights.
    enum class Kind : uint8_t { Color, PartOfColor, Weight };

    std::string name;
    uint32_t offset = 0, size = 0;
    Kind kind = Kind::Weight;
};

/// Where the channels that the integrator writes lie among a pixel's sums, or `none`. The colour is at 0.
struct ChannelOffsets {
    /// The first lobe pass, and the first light group. Added to `behind_catcher`, they give its own.
    uint32_t lobes = none, light_groups = none;
    /// From one light group to the next.
    uint32_t light_group_stride = 3;
    /// The light from behind shadow catchers; that which would fall on them with nothing in the way; that which does.
    uint32_t behind_catcher = none, catcher_unshadowed = none, catcher_lit = none;
    /// The sum of the samples' weights. It is needed only if some are negative.
    uint32_t weight = none;
    /// For alpha: the weight of the samples that met nothing; nothing behind a shadow catcher; a holdout.
    uint32_t missed = none, missed_behind_catcher = none, held_out = none;
    uint32_t albedo = none, normal = none;
};

/// A list of named channels, summed over each pixel's samples in fixed point.
struct Film {
    static constexpr double units_per_weight = 0x1p32;
    static constexpr uint32_t never = UINT32_MAX;

    FilmFormat format;
    /// A power of two. With 128 bits, one unit serves both a lamp's filament and the darkest corner of its room.
    double units_per_radiance = 1;
    std::vector<FilmChannel> channels{};
    ChannelOffsets offsets{};
    uint32_t sums_per_pixel = 0, pixel_count = 0;
    /// Pixel after pixel, in rows from the top. Negative samples are summed apart, in as many pixels again.
    FixedSums sums{};
    /// For each pixel, the count of samples at which it has stopped, or `never`. Empty if none can stop.
    std::vector<uint32_t> stops{};
    /// A round that was cancelled has left some pixels ahead of the rest, at `ahead_samples`. Otherwise this is empty.
    std::vector<uint8_t> is_ahead{};
    uint32_t ahead_samples = 0;
};

[[nodiscard]] inline bool has_alpha(const FilmFormat& format) {
    return format.has_transparent_background || format.has_holdouts;
}

/// How many sets of sums a pixel has: the second is for its negative samples.
[[nodiscard]] inline uint32_t signs_of(const FilmFormat& format) { return format.has_negative_weights ? 2 : 1; }

/// Appends a channel to a film that has no sums yet, and gives its offset.
uint32_t add_channel(Film& film, std::string name, uint32_t size, FilmChannel::Kind kind);

/// With the format's channels, but no sums yet. The scene's greatest radiance must be within a factor of a billion or
/// so of `brightness`.
[[nodiscard]] Film film_layout(const FilmFormat& format, double brightness);

/// A black film with the channels of `layout` and that many pixels. Throws `Error` if it would be too large.
[[nodiscard]] Film film_like(const Film& layout, size_t pixel_count);

/// A black film for the format's region.
[[nodiscard]] Film make_film(const FilmFormat& format, double brightness);

/// The rare case of `add_light`, for more than 64 bits.
[[nodiscard]] bool add_wide_units(Film& film, uint32_t first_sum, const std::array<double, 3>& units, int times);

inline namespace GLIMT_ISA {

/// What a pixel has when the render has got to `samples`.
inline uint32_t samples_of(const Film& film, uint32_t pixel, uint32_t samples) {
    if (!film.is_ahead.empty() && film.is_ahead[pixel] != 0) samples = max(samples, film.ahead_samples);
    return film.stops.empty() ? samples : min(samples, film.stops[pixel]);
}

/// Adds light to three sums that many times, unless it is not finite or might overflow them. Says whether it did.
[[nodiscard, gnu::always_inline]] inline bool add_light(Film& film, uint32_t first_sum, Rgb<float> light,
                                                        int times = 1) {
    const std::array units{light.r * film.units_per_radiance, light.g * film.units_per_radiance,
                           light.b * film.units_per_radiance};
    const double size = abs(units[0]) + abs(units[1]) + abs(units[2]);
    if (size * times < 0x1p62) [[likely]] {  // One instruction converts these.
        for (size_t c = 0; c < 3; ++c) film.sums.add(first_sum + c, static_cast<int64_t>(units[c]) * times);
        return true;
    }
    return add_wide_units(film, first_sum, units, times);
}

/// Adds to a sum that counts in sample weights.
inline void add_weight(Film& film, uint32_t sum, float weight) {
    if (abs(weight) < 0x1p20f) film.sums.add(sum, static_cast<int64_t>(Film::units_per_weight * weight));
}

}  // namespace GLIMT_ISA
}  // namespace glimt
