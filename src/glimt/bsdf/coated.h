#pragma once

#include <glimt/bsdf/albedo_curve.h>
#include <glimt/bsdf/bsdf.h>
#include <glimt/bsdf/fresnel.h>
#include <glimt/bsdf/ggx.h>
#include <glimt/simd/lanes.h>

namespace glimt {

/// A diffuse base under a clear coat, in closed form: the coat's reflection plus
///     T(wo) T(wi) albedo (1 + albedo Ri + (albedo Ri)^2 + ...) / (pi eta^2),
/// where T is the coat's transmittance and Ri its mean reflectance from inside. It is exact for a smooth coat.
template <class F>
struct Coated {
    /// The factor of T(wo) T(wi) / pi above; `with_color` sets it.
    Spectrum<F> base;
    F eta;
    Ggx<F> ggx;
    F inner_reflectance;
    /// The number of terms in the series; 0 for all.
    F bounces;
    AlbedoCurve<F> transmittance;
    /// What `CoatedSurface::overlit` adds to sampled lights on the base: a cubic in cos(wi), the constant first.
    std::array<F, 4> excess;
};

inline namespace GLIMT_ISA {

template <Real F>
Coated<F> with_color(Coated<F> coated, Spectrum<F> albedo) {
    const Spectrum<F> one = grey(F(1)), ratio = albedo * coated.inner_reflectance;
    Spectrum<F> left_out = select(coated.bounces == 0.0f, Spectrum<F>{}, one);
    Spectrum<F> factor = ratio;
    for (UintOf<F> exponent = to_uint(coated.bounces); any(exponent != 0U); exponent = exponent >> 1) {
        left_out = select((exponent & 1U) == 1U, left_out * factor, left_out);
        factor = factor * factor;
    }
    coated.base = albedo * (one - left_out) / ((one - ratio) * square(coated.eta));
    return coated;
}

template <Real F>
Mask<F> is_smooth(const Coated<F>& /*coated*/) {
    return no_lanes<F>();
}

/// Given T(wo). A faint coat gets more than its share of the light, by the roots of the two shares: its rays must find
/// the highlights, while shadow rays bring most of the base's light.
template <Real F>
F coat_chance(const Coated<F>& coated, F enters) {
    const F coat = max(1.0f - enters, F(0.01f));
    const F base = enters * max_component(coated.base) * coated.transmittance.mean;
    return coat / (coat + min(base, sqrt(base * coat)));
}

/// With the base's light times `gain`.
template <Real F>
BsdfValue<F> evaluate(const Coated<F>& coated, Vector<F> wo, Vector<F> wi, F gain) {
    const Vector<F> half = normalize(wo + wi);
    const MicrofacetLobe<F> lobe = reflection_lobe(coated.ggx, wo, wi, half);
    const F coat = fresnel_dielectric(dot(wo, half), coated.eta) * lobe.pdf * lobe.masking;
    const F enters = at(coated.transmittance, wo.z);
    const F diffuse_pdf = cosine_pdf(max(wi.z, F(0)));
    const Spectrum<F> base = coated.base * (enters * at(coated.transmittance, wi.z) * diffuse_pdf * gain);
    return {base + grey(coat), mix(diffuse_pdf, lobe.pdf, coat_chance(coated, enters)), base};
}

template <Real F>
BsdfValue<F> evaluate(const Coated<F>& coated, Vector<F> wo, Vector<F> wi) {
    const auto& [a, b, c, d] = coated.excess;
    return evaluate(coated, wo, wi, max(1.0f + a + wi.z * (b + wi.z * (c + wi.z * d)), F(1)));
}

template <Real F>
BsdfSample<F> sample(const Coated<F>& coated, Vector<F> wo, Vector<F> u) {
    const F chance = coat_chance(coated, at(coated.transmittance, wo.z));
    const Choice<F> coat = choose(u.x, chance);
    const Vector2<F> rest{coat.rest, u.y};
    const Vector<F> wi =
        select(coat.yes, reflect(wo, sample_visible_normal(coated.ggx, wo, rest)), sample_cosine(rest));
    return select(coat.yes && is_smooth(coated.ggx),
                  delta_sample(wi, grey(fresnel_dielectric(wo.z, coated.eta) / chance)),
                  rough_sample(wi, evaluate(coated, wo, wi, F(1)), wi.z > 0.0f,
                               lobe_if<F>(coat.yes, lobe_flag::glossy, lobe_flag::diffuse)));
}

}  // namespace GLIMT_ISA
}  // namespace glimt
