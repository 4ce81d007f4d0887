#include <glimt/bsdf/wavelengths.h>
#include <glimt/image/colorimetry.h>
#include <glimt/math/elementary.h>
#include <glimt/scene/material.h>

#include <vector>

namespace glimt {
namespace {

struct Response {
    double wavelength;
    Rgb<double> color;
};

/// At that many even steps through the spectrum. Each channel sums to 1.
std::vector<Response> responses(int steps, bool is_clipped) {
    std::vector<Response> all;
    Rgb<double> sum{};
    for (int i = 0; i < steps; ++i) {
        const auto wavelength = mix<double>(shortest_wavelength, longest_wavelength, (i + 0.5) / steps);
        const Rgb<double> color = rec709_response(wavelength);
        all.push_back({wavelength, is_clipped ? at_least_black(color) : color});
        sum = sum + all.back().color;
    }
    for (Response& response : all) response.color = response.color / sum;
    return all;
}

std::vector<Wavelength<float>> make_wavelengths() {
    std::vector<Wavelength<float>> table{{grey(1.0f), 0}};
    Rgb<double> weight{};
    double term = 0, filled = 0;
    for (const auto& [wavelength, color] : responses(4000, true)) {
        for (double left = mean(color) * wavelength_count; left > 0;) {
            const double taken = min(left, 1 - filled);
            weight = weight + color * (taken / mean(color));
            term += cauchy_term(wavelength) * taken;
            filled += taken;
            left -= taken;
            if (filled < 1 - 1e-9) continue;
            table.push_back({cast<float>(weight), static_cast<float>(term)});
            weight = {};
            term = filled = 0;
        }
    }
    return table;
}

std::vector<Interference<float>> make_interferences() {
    const std::vector<Response> spectrum = responses(100, false);
    std::vector<Interference<float>> table(interference_count);
    for (uint32_t i = 0; i + 2 < interference_count; ++i) {
        Rgb<double> sum{};
        for (const auto& [wavelength, color] : spectrum)
            sum = sum + color * sin_cos_turns(i * double{interference_step} / wavelength).cos;
        table[i].contrast = cast<float>(sum);
    }
    return table;
}

}  // namespace

const Wavelength<float>* wavelengths() {
    static const std::vector table = make_wavelengths();
    return table.data();
}

const Interference<float>* interferences() {
    static const std::vector table = make_interferences();
    return table.data();
}

}  // namespace glimt
