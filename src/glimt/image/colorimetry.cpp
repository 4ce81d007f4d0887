#include <glimt/image/colorimetry.h>
#include <glimt/math/elementary.h>

#include <array>

namespace glimt {
namespace {

struct Band {
    double x, y, z, d65;
};

constexpr int band_width = 5;

// The CIE's 2-degree observer of 1931 and its illuminant D65, as the colour-science package tabulates them.
// NOLINTBEGIN(modernize-use-std-numbers): measured values.
constexpr auto bands = std::to_array<Band>({
    {0.00137, 4e-05, 0.00645, 49.98},  {0.00224, 6e-05, 0.01055, 52.31},  {0.00424, 0.00012, 0.02005, 54.65},
    {0.00765, 0.00022, 0.03621, 68.7}, {0.01431, 0.0004, 0.06785, 82.75}, {0.02319, 0.00064, 0.1102, 87.12},
    {0.04351, 0.00121, 0.2074, 91.49}, {0.07763, 0.00218, 0.3713, 92.46}, {0.1344, 0.004, 0.6456, 93.43},
    {0.2148, 0.0073, 1.039, 90.06},    {0.2839, 0.0116, 1.386, 86.68},    {0.3285, 0.01684, 1.623, 95.77},
    {0.3483, 0.023, 1.747, 104.9},     {0.3481, 0.0298, 1.783, 110.9},    {0.3362, 0.038, 1.772, 117},
    {0.3187, 0.048, 1.744, 117.4},     {0.2908, 0.06, 1.669, 117.8},      {0.2511, 0.0739, 1.528, 116.3},
    {0.1954, 0.09098, 1.288, 114.9},   {0.1421, 0.1126, 1.042, 115.4},    {0.09564, 0.139, 0.8129, 115.9},
    {0.05795, 0.1693, 0.6162, 112.4},  {0.03201, 0.208, 0.4652, 108.8},   {0.0147, 0.2586, 0.3533, 109.1},
    {0.0049, 0.323, 0.272, 109.4},     {0.0024, 0.4073, 0.2123, 108.6},   {0.0093, 0.503, 0.1582, 107.8},
    {0.0291, 0.6082, 0.1117, 106.3},   {0.06327, 0.71, 0.07825, 104.8},   {0.1096, 0.7932, 0.05725, 106.2},
    {0.1655, 0.862, 0.04216, 107.7},   {0.2258, 0.9149, 0.02984, 106},    {0.2904, 0.954, 0.0203, 104.4},
    {0.3597, 0.9803, 0.0134, 104.2},   {0.4335, 0.995, 0.00875, 104},     {0.5121, 1, 0.00575, 102},
    {0.5945, 0.995, 0.0039, 100},      {0.6784, 0.9786, 0.00275, 98.17},  {0.7621, 0.952, 0.0021, 96.33},
    {0.8425, 0.9154, 0.0018, 96.06},   {0.9163, 0.87, 0.00165, 95.79},    {0.9786, 0.8163, 0.0014, 92.24},
    {1.026, 0.757, 0.0011, 88.69},     {1.057, 0.6949, 0.001, 89.35},     {1.062, 0.631, 0.0008, 90.01},
    {1.046, 0.5668, 0.0006, 89.8},     {1.003, 0.503, 0.00034, 89.6},     {0.9384, 0.4412, 0.00024, 88.65},
    {0.8545, 0.381, 0.00019, 87.7},    {0.7514, 0.321, 0.0001, 85.49},    {0.6424, 0.265, 5e-05, 83.29},
    {0.5419, 0.217, 3e-05, 83.49},     {0.4479, 0.175, 2e-05, 83.7},      {0.3608, 0.1382, 1e-05, 81.86},
    {0.2835, 0.107, 0, 80.03},         {0.2187, 0.0816, 0, 80.12},        {0.1649, 0.061, 0, 80.21},
    {0.1212, 0.04458, 0, 81.25},       {0.0874, 0.032, 0, 82.28},         {0.0636, 0.0232, 0, 80.28},
    {0.04677, 0.017, 0, 78.28},        {0.0329, 0.01192, 0, 74},          {0.0227, 0.00821, 0, 69.72},
    {0.01584, 0.00572, 0, 70.67},      {0.01136, 0.0041, 0, 71.61},       {0.00811, 0.00293, 0, 72.98},
    {0.00579, 0.00209, 0, 74.35},      {0.00411, 0.00148, 0, 67.98},      {0.0029, 0.00105, 0, 61.6},
    {0.00205, 0.00074, 0, 65.74},      {0.00144, 0.00052, 0, 69.89},      {0.001, 0.00036, 0, 72.49},
    {0.00069, 0.00025, 0, 75.09},      {0.00048, 0.00017, 0, 69.34},      {0.00033, 0.00012, 0, 63.59},
    {0.00023, 8e-05, 0, 55.01},        {0.00017, 6e-05, 0, 46.42},        {0.00012, 4e-05, 0, 56.61},
    {8e-05, 3e-05, 0, 66.81},          {6e-05, 2e-05, 0, 65.09},          {4e-05, 1e-05, 0, 63.38},
});
// NOLINTEND(modernize-use-std-numbers)

Xyz response_at(double wavelength, bool under_d65) {
    const double place = clamp((wavelength - shortest_wavelength) / band_width, 0.0, bands.size() - 1.0);
    const size_t i = min(static_cast<size_t>(place), bands.size() - 2);
    const Band &a = bands[i], &b = bands[i + 1];
    const double t = place - static_cast<double>(i);
    return Xyz{mix(a.x, b.x, t), mix(a.y, b.y, t), mix(a.z, b.z, t)} * (under_d65 ? mix(a.d65, b.d65, t) : 1);
}

/// Sums over every nanometre, so that a narrow line is not missed.
Xyz observe(const SpectralCurve& spectrum, bool under_d65) {
    Xyz sum{};
    for (int wavelength = shortest_wavelength; wavelength < longest_wavelength; ++wavelength)
        sum = sum + response_at(wavelength, under_d65) * spectrum(wavelength);
    return sum;
}

ColorMatrix undone(const ColorMatrix& matrix) { return inverse(matrix).value_or(ColorMatrix{}); }

}  // namespace

ColorMatrix xyz_from(const ColorSpace& space) {
    const ColorMatrix primaries{space.red, space.green, space.blue};
    return primaries * scaling(to_world(undone(primaries), space.white));
}

ColorMatrix adaptation(Xyz from, Xyz to) {
    constexpr ColorMatrix cones{{0.8951, -0.7502, 0.0389}, {0.2664, 1.7135, -0.0685}, {-0.1614, 0.0367, 1.0296}};
    const Vector<double> before = to_world(cones, from), after = to_world(cones, to);
    return undone(cones) * scaling(Vector<double>{after.x / before.x, after.y / before.y, after.z / before.z}) * cones;
}

ColorMatrix from_rec709_to(const ColorSpace& space) {
    return undone(xyz_from(space)) * adaptation(d65_white, space.white) * xyz_from(rec709);
}

ColorMatrix white_balance_for(Xyz white) {
    return undone(xyz_from(rec709)) * adaptation(white / white.y, d65_white) * xyz_from(rec709);
}

Xyz xyz_of(const SpectralCurve& light) { return observe(light, false); }

SpectralCurve blackbody(double kelvin) {
    constexpr double second_radiation_constant = 1.438777e7, wien_constant = 2.897772e6;  // In nanometre kelvins.
    if (kelvin <= 100) return [](double) { return 0.0; };
    const auto planck = [kelvin](double wavelength) {
        return 1 / (square(square(wavelength)) * wavelength *
                    (exponential(second_radiation_constant / (wavelength * kelvin)) - 1));
    };
    return [planck, peak = planck(wien_constant / kelvin)](double wavelength) { return planck(wavelength) / peak; };
}

Rgb<double> blackbody_color(double kelvin) {
    const Rgb<double> color = at_least_black(to_rec709(xyz_of(blackbody(kelvin))));
    return color * (1 / luminance(color));
}

Xyz daylight_white(double kelvin) {
    const double corrected = kelvin * 1.4388 / 1.4380;  // D65 was named before Planck's constants were revised.
    if (corrected < 4000) {
        const Xyz emission = xyz_of(blackbody(corrected));
        return emission / emission.y;
    }
    const double t = 1000 / corrected;  // The daylight locus of CIE 15.
    const double x = corrected <= 7000 ? ((-4.607 * t + 2.9678) * t + 0.09911) * t + 0.244063
                                       : ((-2.0064 * t + 1.9018) * t + 0.24748) * t + 0.23704;
    return from_chromaticity(x, (-3 * x + 2.87) * x - 0.275);
}

Rgb<double> to_rec709(Xyz xyz) {
    static const ColorMatrix matrix = undone(xyz_from(rec709));
    const auto [r, g, b] = to_world(matrix, xyz);
    return {r, g, b};
}

Rgb<double> rec709_response(double wavelength) { return to_rec709(response_at(wavelength, true)); }

Rgb<double> reflected_rgb(const SpectralCurve& reflectance) {
    static const Rgb<double> white = to_rec709(observe([](double) { return 1.0; }, true));
    return to_rec709(observe(reflectance, true)) / white;
}

}  // namespace glimt
