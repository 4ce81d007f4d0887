#pragma once

// The colour of a mass of hair, and the absorption coefficient of its fibres, per radius (Chiang et al. 2016, "A
// Practical and Controllable Hair and Fur Model for Production Path Tracing", equation 9).

#include <glimt/math/elementary.h>
#include <glimt/math/rgb.h>

namespace glimt::inline GLIMT_ISA {

/// The logarithm of the colour is minus this times the square root of the absorption.
template <Real F>
F hair_color_exponent(F radial_roughness) {
    static constexpr std::array<Scalar<F>, 6> fit{5.969, -0.215, 2.532, -10.73, 5.574, 0.245};
    return series::horner(radial_roughness, fit);
}

inline Rgb<float> hair_color(Rgb<float> absorption, double radial_roughness) {
    const auto channel = [&](double rate) { return exponential(-sqrt(rate) * hair_color_exponent(radial_roughness)); };
    return cast<float>(Rgb<double>{channel(absorption.r), channel(absorption.g), channel(absorption.b)});
}

/// From the concentrations of the brown and the red pigment (d'Eon et al. 2011, "An Energy-Conserving Hair Reflectance
/// Model").
inline Rgb<float> melanin_absorption(float eumelanin, float pheomelanin) {
    return Rgb<float>{0.419f, 0.697f, 1.37f} * eumelanin + Rgb<float>{0.187f, 0.4f, 1.05f} * pheomelanin;
}

}  // namespace glimt::inline GLIMT_ISA
