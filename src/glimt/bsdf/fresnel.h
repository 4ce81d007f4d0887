#pragma once

// Reflectance of unpolarised light, at a cosine of incidence from 0 to 1.

#include <glimt/sampling/spectrum.h>

namespace glimt::inline GLIMT_ISA {

/// `eta` is the index beyond the boundary over the index before it.
template <Real F>
F fresnel_dielectric(F cosine, Same<F> eta) {
    const F g_squared = eta * eta - 1.0f + cosine * cosine;
    const F g = safe_sqrt(g_squared);  // eta times the refracted cosine.
    const F across = (cosine - g) / (cosine + g);
    const F along = (eta * eta * cosine - g) / (eta * eta * cosine + g);
    return select(g_squared > 0.0f, 0.5f * (across * across + along * along), F(1));
}

/// For the complex index eta + ik, in real arithmetic (Born and Wolf, "Principles of Optics", on metals).
template <Real F>
F fresnel_conductor(F cosine, Same<F> eta, Same<F> k) {
    const F cos2 = cosine * cosine, sin2 = 1.0f - cos2;
    const F real = eta * eta - k * k - sin2;
    const F modulus = sqrt(real * real + 4.0f * square(eta * k));
    const F mixed = 2.0f * cosine * safe_sqrt(0.5f * (modulus + real));
    const F across = modulus + cos2;
    const F along = modulus * cos2 + sin2 * sin2;
    return clamp((across - mixed) * along / ((across + mixed) * (along + mixed * sin2)), 0.0f, 1.0f);
}

/// In Schlick's approximation (1994), how far the reflectance has risen from its head-on value to its grazing one.
template <Real F>
F schlick_weight(F cosine) {
    const F grazing = max(1.0f - cosine, F(0));
    return square(square(grazing)) * grazing;
}

template <Real F>
Spectrum<F> fresnel_schlick(F cosine, Spectrum<F> f0) {
    return mix(f0, grey(F(1)), schlick_weight(cosine));
}

}  // namespace glimt::inline GLIMT_ISA
