#include <glimt/image/ocio.h>
#include <glimt/image/tone_map.h>
#include <glimt/math/elementary.h>

#include <algorithm>

namespace glimt {
namespace {

using MatrixRows = std::array<Rgb<double>, 3>;

Rgb<double> times(const MatrixRows& m, Rgb<double> c) {
    const auto row = [&](size_t i) { return m[i].r * c.r + m[i].g * c.g + m[i].b * c.b; };
    return {row(0), row(1), row(2)};
}

Rgb<double> each_channel(Rgb<double> c, auto curve) { return {curve(c.r), curve(c.g), curve(c.b)}; }

/// Troy Sobotka's AgX, in Rec. 2020 as Filament and three.js have it, with Benjamin Wrensch's fit of its sigmoid.
Rgb<double> agx(Rgb<double> color) {
    constexpr MatrixRows to_2020{{{0.6274, 0.3293, 0.0433}, {0.0691, 0.9195, 0.0113}, {0.0164, 0.0880, 0.8956}}};
    constexpr MatrixRows to_709{{{1.6605, -0.5876, -0.0728}, {-0.1246, 1.1329, -0.0083}, {-0.0182, -0.1006, 1.1187}}};
    constexpr MatrixRows inset{
        {{0.8566272, 0.0951212, 0.0482516}, {0.1373190, 0.7612420, 0.1014390}, {0.1118982, 0.0767994, 0.8113024}}};
    constexpr MatrixRows outset{{{1.1271006, -0.1106066, -0.0164939},
                                 {-0.1413298, 1.1578237, -0.0164939},
                                 {-0.1413298, -0.1106066, 1.2519364}}};
    const auto sigmoid = [](double light) {
        constexpr double middle_grey = 0.18, stops_below = 10, stops_above = 6.5;
        constexpr std::array terms{-0.00232, 0.1191, 0.4298, -6.868, 31.96, -40.14, 15.5};
        const double stops = logarithm(max(light, 1e-10) / middle_grey) * std::numbers::log2e;
        return series::horner(clamp((stops + stops_below) / (stops_below + stops_above), 0.0, 1.0), terms);
    };
    const Rgb<double> encoded = times(outset, each_channel(times(inset, times(to_2020, color)), sigmoid));
    return times(to_709, each_channel(encoded, [](double value) { return power(value, 2.2); }));
}

/// Stephen Hill's fit of the ACES 1 reference rendering and sRGB output transforms.
Rgb<double> aces(Rgb<double> color) {
    constexpr MatrixRows input{{{0.59719, 0.35458, 0.04823}, {0.07600, 0.90834, 0.01566}, {0.02840, 0.13383, 0.83777}}};
    constexpr MatrixRows output{
        {{1.60475, -0.53108, -0.07367}, {-0.10208, 1.10813, -0.00605}, {-0.00327, -0.07276, 1.07602}}};
    const auto curve = [](double x) {
        return (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.4329510) + 0.238081);
    };
    return times(output, each_channel(times(input, color), curve));
}

/// Khronos PBR Neutral: it takes away a dielectric's head-on reflection, and leaves the rest as it is up to a knee.
Rgb<double> neutral(Rgb<double> color) {
    constexpr double fresnel = 0.04, knee = 0.8 - fresnel, desaturation = 0.15;
    const double least = min(color.r, min(color.g, color.b));
    const Rgb<double> base = color - grey(least < 2 * fresnel ? least - least * least / (4 * fresnel) : fresnel);
    const double peak = max_component(base);
    if (peak <= knee) return base;
    const double new_peak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    const double kept = 1 / (desaturation * (peak - new_peak) + 1);
    return base * (kept * new_peak / peak) + grey(new_peak * (1 - kept));
}

}  // namespace

void tone_map(std::span<Rgb<double>> colors, const std::string& name) {
    if (is_ocio_view(name)) {
        apply_ocio_view(colors, name);
        return;
    }
    if (name == "none") return;
    const auto curve =
        std::array{agx, aces, neutral}.at(std::ranges::find(tone_map_names, name) - tone_map_names.begin() - 1);
    for (Rgb<double>& color : colors)
        color = each_channel(curve(at_least_black(color)), [](double value) { return clamp(value, 0.0, 1.0); });
}

}  // namespace glimt
