#include <glimt/base/error.h>
#include <glimt/film/film.h>

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace glimt {
namespace {

using ChannelKind = FilmChannel::Kind;

/// A colour, followed by the passes that sum to it. Gives the colour's offset.
uint32_t add_light_channels(Film& film, const std::string& prefix) {
    const uint32_t color = add_channel(film, prefix + "color", 3, ChannelKind::Color);
    if (film.format.has_lobe_passes) {
        film.offsets.lobes = film.sums_per_pixel - color;
        for (const char* lobe : first_lobe_names) add_channel(film, prefix + lobe, 3, ChannelKind::PartOfColor);
    }
    if (!film.format.light_groups.empty()) film.offsets.light_groups = film.sums_per_pixel - color;
    for (const std::string& group : film.format.light_groups) {
        add_channel(film, fmt::format("{}light_{}", prefix, group), 3, ChannelKind::PartOfColor);
    }
    return color;
}

}  // namespace

bool has_faded_shadow(const FilmFormat& format, int x, int y) {
    return format.shadow_kept && format.shadow_kept({x + 0.5, y + 0.5}) == 0;
}

uint32_t add_channel(Film& film, std::string name, uint32_t size, FilmChannel::Kind kind) {
    film.channels.push_back({std::move(name), film.sums_per_pixel, size, kind});
    return std::exchange(film.sums_per_pixel, film.sums_per_pixel + size);
}

Film film_layout(const FilmFormat& format, double brightness) {
    constexpr int bits_below_brightness = 56;
    const int exponent = brightness > 0 && std::isfinite(brightness) ? std::ilogb(brightness) : 0;
    Film film{format, std::ldexp(1.0, bits_below_brightness - exponent)};
    ChannelOffsets& offsets = film.offsets;
    add_light_channels(film, "");
    if (format.has_catchers) {
        offsets.behind_catcher = add_light_channels(film, "behind_catcher.");
        offsets.catcher_unshadowed = add_channel(film, "catcher_unshadowed", 3, ChannelKind::Color);
        offsets.catcher_lit = add_channel(film, "catcher_lit", 3, ChannelKind::Color);
    }
    if (format.has_negative_weights) offsets.weight = add_channel(film, "weight", 1, ChannelKind::Weight);
    if (format.has_transparent_background || format.has_alpha_pass || format.has_negative_weights) {
        offsets.missed = add_channel(film, "missed", 1, ChannelKind::Weight);
        if (format.has_catchers)
            offsets.missed_behind_catcher = add_channel(film, "missed_behind_catcher", 1, ChannelKind::Weight);
    }
    if (format.has_holdouts) offsets.held_out = add_channel(film, "held_out", 1, ChannelKind::Weight);
    if (format.has_albedo || format.is_guide) offsets.albedo = add_channel(film, "albedo", 3, ChannelKind::Weight);
    if (format.is_guide) offsets.normal = add_channel(film, "normal", 3, ChannelKind::Weight);
    return film;
}

Film film_like(const Film& layout, size_t pixel_count) {
    const size_t count = pixel_count * layout.sums_per_pixel * signs_of(layout.format);
    if (count > UINT32_MAX) {
        throw Error({}, fmt::format("a film of {} pixels is too large", pixel_count), "render it in crops");
    }
    return {layout.format,         layout.units_per_radiance,          layout.channels, layout.offsets,
            layout.sums_per_pixel, static_cast<uint32_t>(pixel_count), FixedSums(count)};
}

Film make_film(const FilmFormat& format, double brightness) {
    return film_like(film_layout(format, brightness), static_cast<size_t>(format.region.width) * format.region.height);
}

bool add_wide_units(Film& film, uint32_t first_sum, const std::array<double, 3>& units, int times) {
    if (!(abs(units[0]) + abs(units[1]) + abs(units[2]) < 0x1p102)) return false;
    for (size_t c = 0; c < 3; ++c) {
        film.sums.set(first_sum + c, film.sums[first_sum + c] + static_cast<FixedSums::Sum>(units[c]) * times);
    }
    return true;
}

}  // namespace glimt
