#pragma once

#include <glimt/bsdf/dielectric.h>
#include <glimt/bsdf/thin_film.h>

namespace glimt {

/// The boundary of a glTF solid. It is a `Dielectric`, and is sampled as one, but colours what crosses it and has its
/// reflectance moved as KHR_materials_specular asks, which leaves total internal reflection total.
template <class F>
struct TintedGlass {
    Dielectric<F> clear;
    Spectrum<F> transmission_tint, reflection_tint;
    /// Scales the reflectance at every angle.
    F specular;
    /// Scales it head on.
    Spectrum<F> specular_color;
    ThinFilm<F> film{};
};

inline namespace GLIMT_ISA {

/// The film lies on the side of the lower index, and reflects alike along a refracted ray from either end.
template <Real F>
[[gnu::noinline]] Spectrum<F> with_film(const TintedGlass<F>& glass, Spectrum<F> bare, Spectrum<F> f0, F cosine) {
    const F eta = glass.clear.eta;
    const F outer = select(eta < 1.0f, safe_sqrt(1.0f - (1.0f - square(cosine)) / square(eta)), cosine);
    const Spectrum<F> covered = reflectance(cross_film(glass.film, outer), f0);
    return select(glass.film.weight > 0.0f, mix(bare, covered, glass.film.weight), bare);
}

/// What a facet at that cosine reflects, or lets `through`, over what one of clear glass with this `reflectance` does.
template <Real F>
Spectrum<F> facet_gain(const TintedGlass<F>& glass, F reflectance, F cosine, Mask<F> through) {
    const F f0 = square((glass.clear.eta - 1.0f) / (glass.clear.eta + 1.0f));
    const Spectrum<F> wanted = clamp_albedo(glass.specular_color * f0);
    const F rise = (reflectance - f0) / (1.0f - f0);
    Spectrum<F> moved = clamp_albedo(mix(wanted, grey(F(1)), rise)) * glass.specular;
    if (any(glass.film.weight > 0.0f)) moved = with_film(glass, moved, wanted * glass.specular, cosine);
    return select(
        reflectance > 0.0f && reflectance < 1.0f,
        select(through, grey((1.0f - max_component(moved)) / (1.0f - reflectance)), moved * (1.0f / reflectance)),
        grey(F(1)));
}

template <Real F>
SmoothLobes<F> smooth_lobes(const TintedGlass<F>& glass, Vector<F> wo) {
    const auto [reflected, transmitted] = smooth_lobes(glass.clear, wo);
    return {reflected * facet_gain(glass, reflected.r, wo.z, no_lanes<F>()) * glass.reflection_tint,
            transmitted * facet_gain(glass, reflected.r, wo.z, all_lanes<F>()) * glass.transmission_tint};
}

template <Real F>
Spectrum<F> tint_towards(const TintedGlass<F>& glass, Vector<F> wi) {
    return select(wi.z < 0.0f, glass.transmission_tint, glass.reflection_tint);
}

template <Real F>
[[gnu::noinline, gnu::flatten]] BsdfValue<F> evaluate(const TintedGlass<F>& glass, Vector<F> wo, Vector<F> wi) {
    const GlassFacet<F> facet = facet_between(glass.clear.ggx, glass.clear.eta, wo, wi);
    const BsdfValue<F> clear = evaluate(glass.clear, wo, wi);
    const F once = single_bounce(glass.clear, facet, wi).value.r;
    const Spectrum<F> value =
        grey(max(clear.value.r - once, F(0))) + facet_gain(glass, facet.reflectance, facet.cosine, wi.z < 0.0f) * once;
    return {value * tint_towards(glass, wi), clear.pdf};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
