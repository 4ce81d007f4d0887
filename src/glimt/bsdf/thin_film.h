#pragma once

// Thin-film interference (Belcour and Barla 2017, "A Practical Extension to Microfacet Theory for the Modeling of
// Varying Iridescence"). As in KHR_materials_iridescence, light is unpolarised and both faces reflect by Schlick's
// formula.

#include <glimt/bsdf/bsdf.h>
#include <glimt/bsdf/fresnel.h>
#include <glimt/bsdf/wavelengths.h>
#include <glimt/simd/records.h>

namespace glimt {

template <class F>
struct ThinFilm {
    /// The share of the surface that it covers.
    F weight{};
    /// At least 1.
    F ior{};
    /// In nanometres.
    F thickness{};
};

/// What a film does to light at one angle, whatever lies under it.
template <class F>
struct FilmCrossing {
    F ior, top_reflectance, inner_cosine;
    /// Between waves that differ by one, two and three round trips through the film.
    std::array<Spectrum<F>, 3> contrasts;
};

inline namespace GLIMT_ISA {

template <Real F>
[[gnu::noinline, gnu::flatten]] FilmCrossing<F> cross_film(const ThinFilm<F>& film, F cosine) {
    const F f0 = square((film.ior - 1.0f) / (film.ior + 1.0f));
    FilmCrossing<F> crossing{film.ior,
                             mix(f0, F(1), schlick_weight(cosine)),
                             safe_sqrt(1.0f - (1.0f - square(cosine)) / square(film.ior)),
                             {}};
    const F round_trip = film.ior * film.thickness * crossing.inner_cosine * (2 / interference_step);
    const Interference<float>* table = interferences();
    for (float trips = 1; Spectrum<F> & contrast : crossing.contrasts) {
        const F place = clamp(round_trip * trips++, 0.0f, interference_count - 2.0f);
        const UintOf<F> below = to_uint(place);
        contrast = mix(gather(table, below).contrast, gather(table, below + 1U).contrast, place - to_float(below));
    }
    return crossing;
}

/// Airy's sum, over a base that reflects `f0` head on without the film.
template <Real F>
[[gnu::noinline, gnu::flatten]] Spectrum<F> reflectance(const FilmCrossing<F>& crossing, Spectrum<F> f0) {
    const auto channel = [&](F Spectrum<F>::* of) {
        const F root = sqrt(min(f0.*of, F(0.9999f))), base_ior = (1.0f + root) / (1.0f - root);
        const F amplitude = (crossing.ior - base_ior) / (crossing.ior + base_ior);
        const F top = crossing.top_reflectance;
        const F bottom = mix(square(amplitude), F(1), schlick_weight(crossing.inner_cosine));
        const F from_below = square(1.0f - top) * bottom / max(1.0f - top * bottom, F(1e-6f));
        const F ratio = copysign(sqrt(top * bottom), amplitude);
        const auto& [first, second, third] = crossing.contrasts;
        const F fringes = 2.0f * ratio * (first.*of + ratio * (second.*of + ratio * (third.*of)));
        return clamp(top + from_below + (from_below - (1.0f - top)) * fringes, 0.0f, 1.0f);
    };
    return {channel(&Spectrum<F>::r), channel(&Spectrum<F>::g), channel(&Spectrum<F>::b)};
}

/// The least F0 with which Schlick's formula is above the film's brightest channel, at a few angles.
template <Real F>
F bounding_f0(const ThinFilm<F>& film, Spectrum<F> f0) {
    F most = 0.0f;
    for (const float cosine : {1.0f, 0.75f, 0.5f, 0.3f}) {
        const float rise = schlick_weight(cosine);
        most = max(most, (max_component(reflectance(cross_film(film, F(cosine)), f0)) - rise) / (1 - rise));
    }
    return most;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
