#pragma once

// Scattering from a fibre (Chiang et al. 2016, "A Practical and Controllable Hair and Fur Model for Production Path
// Tracing"), with the longitudinal lobes of d'Eon et al. 2011, "An Energy-Conserving Hair Reflectance Model". The
// frame's x runs from the root to the tip, and wo lies in the plane y = 0.

#include <glimt/bsdf/bsdf.h>
#include <glimt/bsdf/fresnel.h>
#include <glimt/simd/exponential.h>

namespace glimt {

template <class F>
struct HairInputs {
    /// Per radius.
    Spectrum<F> absorption;
    F roughness, radial_roughness, ior;
    SinCos<F> tilt;
};

template <class F>
struct HairLobe {
    Spectrum<F> attenuation;
    F chance;
    /// Of the cone on which it peaks, mirrored in the normal plane.
    SinCos<F> inclination;
    F variance;
    /// Where it peaks about the fibre, from z towards y.
    F azimuth;
};

/// It holds for one wo and one place across the fibre.
template <class F>
struct Hair {
    /// R, TT, TRT, and all longer paths, which leave evenly about the fibre.
    std::array<HairLobe<F>, 4> lobes;
    /// The scale of the azimuthal logistic distribution, and the share of it that lies within half a turn.
    F scale, within;
};

inline namespace GLIMT_ISA {

/// `offset` is the paper's h: minus the y of the unit normal.
template <Real F>
Hair<F> make_hair(const HairInputs<F>& in, Vector<F> wo, F offset) {
    const auto high_power = [](F x) { return square(square(square(square(x)) * x)); };  // The 20th.
    const F beta_m = clamp(in.roughness, 0.02f, 1.0f), beta_n = clamp(in.radial_roughness, 0.02f, 1.0f);
    const F variance = square(beta_m * (0.726f + 0.812f * beta_m) + 3.7f * high_power(beta_m));
    const F scale = 0.626657f * beta_n * (0.265f + beta_n * (1.194f + 5.372f * high_power(beta_n)));

    const F sine = wo.x, cosine = wo.z, inner_cosine = sqrt(max(1.0f - square(sine / in.ior), F(1e-6f)));
    const SinCos<F> outer{offset, safe_sqrt(1.0f - square(offset))};
    const F inner_offset = clamp(offset * cosine / (in.ior * inner_cosine), -1.0f, 1.0f);
    const SinCos<F> inner{inner_offset, safe_sqrt(1.0f - square(inner_offset))};
    const F fresnel = min(fresnel_dielectric(cosine * outer.cos, in.ior), F(0.9999f));
    const Spectrum<F> transmittance = exp32(in.absorption * (-2.0f * inner.cos / inner_cosine));
    const Spectrum<F> bounce = transmittance * fresnel, through = transmittance * square(1.0f - fresnel);

    const auto doubled = [](SinCos<F> a) { return SinCos<F>{2.0f * a.sin * a.cos, 1.0f - 2.0f * square(a.sin)}; };
    const auto tilted = [&](SinCos<F> by, float sign) {
        return SinCos<F>{sine * by.cos + cosine * by.sin * sign, abs(cosine * by.cos - sine * by.sin * sign)};
    };
    const F first = -2.0f * arctan2(outer.sin, outer.cos), step = 2.0f * arctan2(inner.sin, inner.cos) + pi<F>;
    const F tail = exp32(-pi<F> / scale);
    Hair<F> hair{{{{grey(fresnel), {}, tilted(doubled(in.tilt), -1), variance, first},
                   {through, {}, tilted(in.tilt, 1), 0.25f * variance, first + step},
                   {through * bounce, {}, tilted(doubled(doubled(in.tilt)), 1), 4.0f * variance, first + 2.0f * step},
                   {through * bounce * bounce / (grey(F(1)) - bounce), {}, {sine, cosine}, 4.0f * variance, F(0)}}},
                 scale,
                 (1.0f - tail) / (1.0f + tail)};
    F total = 1e-30f;
    for (const HairLobe<F>& lobe : hair.lobes) total = total + mean(lobe.attenuation);
    for (HairLobe<F>& lobe : hair.lobes) lobe.chance = mean(lobe.attenuation) / total;
    return hair;
}

template <Real F>
Mask<F> is_smooth(const Hair<F>& /*hair*/) {
    return no_lanes<F>();
}

/// The modified Bessel function I0(x) times exp(-x) (Abramowitz and Stegun, 9.8.1 and 9.8.2).
template <Real F>
F scaled_bessel(F x) {
    static constexpr std::array near{1.0f, 3.5156229f, 3.0899424f, 1.2067492f, 0.2659732f, 0.0360768f, 0.0045813f};
    static constexpr std::array far{0.39894228f,  0.01328592f, 0.00225319f,  -0.00157565f, 0.00916281f,
                                    -0.02057706f, 0.02635537f, -0.01647633f, 0.00392377f};
    constexpr float split = 3.75f;
    const F small = min(x, F(split)), large = max(x, F(split));
    return select(x < split, series::horner(square(small * (1 / split)), near) * exp32(-small),
                  series::horner(split / large, far) / sqrt(large));
}

/// The paper's M, rearranged so that it neither overflows nor cancels.
template <Real F>
F longitudinal(const HairLobe<F>& lobe, SinCos<F> in) {
    const F sharpness = 1.0f / lobe.variance;
    const F miss = square(in.sin + lobe.inclination.sin) + square(in.cos - lobe.inclination.cos);
    return scaled_bessel(in.cos * lobe.inclination.cos * sharpness) * exp32(-0.5f * miss * sharpness) * sharpness /
           (1.0f - exp32(-2.0f * sharpness));
}

/// The paper's N: a logistic distribution, trimmed to one turn.
template <Real F>
F azimuthal(const Hair<F>& hair, F angle) {
    const F wrapped = angle - 2 * pi<F> * floor(angle * (0.5f / pi<F>)+0.5f);
    const F falloff = exp32(-abs(wrapped) / hair.scale);
    return falloff / (hair.scale * hair.within * square(1.0f + falloff));
}

template <Real F>
[[gnu::noinline, gnu::flatten]] BsdfValue<F> evaluate(const Hair<F>& hair, Vector<F> /*wo*/, Vector<F> wi) {
    const SinCos<F> inclination{wi.x, sqrt(square(wi.y) + square(wi.z))};
    const F azimuth = arctan2(wi.y, wi.z);
    BsdfValue<F> sum{{}, F(0)};
    for (const HairLobe<F>& lobe : hair.lobes) {
        const F around = &lobe != &hair.lobes.back() ? azimuthal(hair, azimuth - lobe.azimuth) : F(0.5f / pi<F>);
        const F density = longitudinal(lobe, inclination) * around;
        sum = {sum.value + lobe.attenuation * density, sum.pdf + lobe.chance * density};
    }
    return sum;
}

/// The longitudinal angle is sampled as in d'Eon et al. 2013, "Importance Sampling for Physically-Based Hair Fiber
/// Models".
template <Real F>
[[gnu::noinline, gnu::flatten]] BsdfSample<F> sample(const Hair<F>& hair, Vector<F> wo, Vector<F> u) {
    HairLobe<F> picked = hair.lobes.front();
    F below = 0.0f, rest = u.z / picked.chance;
    Mask<F> is_last = no_lanes<F>();
    for (size_t i = 1; i < hair.lobes.size(); ++i) {
        const HairLobe<F>& lobe = hair.lobes[i];
        below = below + hair.lobes[i - 1].chance;
        is_last = u.z >= below && lobe.chance > 0.0f;
        const auto take = [&](F& field, F value) { field = select(is_last, value, field); };
        take(rest, (u.z - below) / lobe.chance);
        take(picked.inclination.sin, lobe.inclination.sin);
        take(picked.inclination.cos, lobe.inclination.cos);
        take(picked.variance, lobe.variance);
        take(picked.azimuth, lobe.azimuth);
    }
    const F drop = -picked.variance * log32(mix(F(1), exp32(-2.0f / picked.variance), u.x));
    const F sine = clamp((drop - 1.0f) * picked.inclination.sin +
                             safe_sqrt(drop * (2.0f - drop)) * sin_cos_turns(0.5f * clamp(rest, 0.0f, 1.0f)).cos *
                                 picked.inclination.cos,
                         -1.0f, 1.0f);
    const F centred = clamp(2.0f * u.y - 1.0f, -below_one, below_one) * hair.within;
    const F azimuth = picked.azimuth + hair.scale * log32((1.0f + centred) / (1.0f - centred));
    const SinCos<F> around = sin_cos_turns(select(is_last, u.y, azimuth * (0.5f / pi<F>)));
    const F cosine = safe_sqrt(1.0f - square(sine));
    const Vector<F> wi{sine, cosine * around.sin, cosine * around.cos};
    return rough_sample(wi, evaluate(hair, wo, wi), all_lanes<F>(), lobe_flag::glossy);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
