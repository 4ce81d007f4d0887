#include <glimt/image/colorimetry.h>
#include <glimt/image/sampled_spectrum.h>

namespace glimt {
namespace {

constexpr size_t sample_count = SampledSpectrum{}.size();

/// From -1 to 1.
double place_of(size_t sample) { return (2.0 * static_cast<double>(sample) + 1) / sample_count - 1; }

/// Each channel's add up to 1.
const std::array<Rgb<double>, sample_count>& responses() {
    static const auto table = [] {
        std::array<Rgb<double>, sample_count> all{};
        Rgb<double> sum{};
        for (size_t i = 0; i < sample_count; ++i) {
            all[i] = rec709_response(mix<double>(shortest_wavelength, longest_wavelength, (place_of(i) + 1) / 2));
            sum = sum + all[i];
        }
        for (Rgb<double>& response : all) response = response / sum;
        return all;
    }();
    return table;
}

Vector<double> as_vector(Rgb<double> color) { return {color.r, color.g, color.b}; }

}  // namespace

SampledSpectrum albedo_spectrum(Rgb<double> color) {
    SampledSpectrum spectrum{};
    spectrum.fill(color.r);
    if (color == grey(color.r)) return spectrum;
    // Newton's method, for a sigmoid of a quadratic. Short steps keep it from diverging.
    Vector<double> coefficients{};
    for (int step = 0; step < 32; ++step) {
        Basis<double> jacobian{{}, {}, {}};
        for (size_t i = 0; i < sample_count; ++i) {
            const double t = place_of(i), x = dot(coefficients, Vector<double>{1, t, t * t}), root = sqrt(1 + x * x);
            spectrum[i] = 0.5 + x / (2 * root);
            const Vector<double> slope = as_vector(responses()[i]) / (2 * root * root * root);
            jacobian = {jacobian.x + slope, jacobian.y + slope * t, jacobian.z + slope * (t * t)};
        }
        const Vector<double> missing = as_vector(color - color_of(spectrum));
        if (length(missing) < 1e-3 * max_component(color)) break;
        const Vector<double> change = to_world(inverse(jacobian).value_or(Basis<double>{}), missing);
        coefficients = coefficients + change * min(0.5, (1 + length(coefficients) / 2) / length(change));
    }
    return spectrum;
}

SampledSpectrum unbounded_spectrum(Rgb<double> color) {
    const double scale = 2 * max_component(color);
    SampledSpectrum spectrum = scale > 0 ? albedo_spectrum(color / grey(scale)) : SampledSpectrum{};
    for (double& value : spectrum) value *= scale;
    return spectrum;
}

Rgb<double> color_of(const SampledSpectrum& reflectance) {
    Rgb<double> color{};
    for (size_t i = 0; i < sample_count; ++i) color = color + responses()[i] * reflectance[i];
    return color;
}

}  // namespace glimt
