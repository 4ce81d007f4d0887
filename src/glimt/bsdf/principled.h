#pragma once

#include <glimt/bsdf/bsdf.h>
#include <glimt/bsdf/fresnel.h>
#include <glimt/bsdf/lobe_albedo.h>
#include <glimt/bsdf/multiple_scattering.h>

namespace glimt {

/// glTF's parameters at a point.
template <class F>
struct PrincipledInputs {
    Spectrum<F> color;
    F metallic;
    /// The head-on reflectance of the part that is not metal, which `specular` scales at every angle.
    Spectrum<F> f0;
    F specular;
    Ggx<F> ggx;
    /// Of the part that is not metal, the shares that are a thin wall and that are left to another BSDF.
    F thin{}, left_out{};
    /// Of what remains, the share that is transmitted diffusely, with its colour; and of the rest, that of the
    /// subsurface.
    F diffuse_transmission{};
    Spectrum<F> transmitted_color{};
    F subsurface{};
};

/// glTF's blend of a metal with a dielectric specular layer over a diffuse base or a thin wall. Both reflect by
/// Schlick's formula, so one GGX lobe serves them. What that loses between facets comes back as in `Conductor`, and the
/// base gets what the layer's albedo E leaves over, as (1 - E(wo)) (1 - E(wi)) / (1 - mean E) (Kelemen and
/// Szirmay-Kalos 2001). A thin wall transmits the mirror image of the lobe.
template <class F>
struct Principled {
    Ggx<F> ggx;
    /// The blended reflectance.
    Spectrum<F> f0;
    F f90;
    /// The colours of multiple scattering, of the base's reflection and transmission, and of the wall.
    Spectrum<F> multiple, diffuse, translucent, clear;
    /// The specular layer's own, in its brightest channel.
    F dielectric_f0, dielectric_f90, dielectric_multiple;
    /// What the products for multiple scattering and for the base are divided by.
    F multiple_norm, diffuse_norm;
    F mean_loss;
    /// The share of the base that is left to a random walk.
    F subsurface;
    AnisotropicAlbedo<F> albedo;
};

/// A value in two parts, which a layer on top dims differently.
template <class F>
struct PrincipledValue {
    Spectrum<F> glossy, matte;
    F pdf;
    /// The part of `matte` that is from the base.
    Spectrum<F> diffuse;
};

/// In proportion to the chances of the ways to pick a direction on one side.
template <class F>
struct SideWeights {
    F facets, multiple, diffuse;
};

template <class F>
struct LobeWeights {
    SideWeights<F> near, far;
    F total;
};

/// A sampled direction, before the whole BSDF is evaluated there.
template <class F>
struct PrincipledPick {
    /// Only that of a delta lobe has its weight and density yet.
    BsdfSample<F> sample;
    Mask<F> is_valid;
};

inline namespace GLIMT_ISA {

/// The share of the light that the specular layer lets through.
template <Real F>
F dielectric_transmittance(const Principled<F>& bsdf, LobeShares<F> shares) {
    return max(
        1.0f - single_bounce(shares, bsdf.dielectric_f0, bsdf.dielectric_f90) - bsdf.dielectric_multiple * shares.loss,
        F(0));
}

template <Real F>
Principled<F> make_principled(const PrincipledInputs<F>& in, const AnisotropicAlbedo<F>& albedo) {
    const LobeShares<F> usual = mean_shares(albedo, in.ggx);
    const F dielectric = (1.0f - in.metallic) * (1.0f - in.left_out);
    const F base = dielectric * (1.0f - in.thin), reflected = base * (1.0f - in.diffuse_transmission);
    const Spectrum<F> dielectric_f0 = in.f0 * in.specular;
    const Spectrum<F> dielectric_multiple = multiple_scattering_tint(dielectric_f0, in.specular, usual.loss);
    Principled<F> bsdf{.ggx = in.ggx,
                       .f0 = in.color * in.metallic + dielectric_f0 * dielectric,
                       .f90 = in.metallic + in.specular * dielectric,
                       .multiple = multiple_scattering_tint(in.color, F(1), usual.loss) * in.metallic +
                                   dielectric_multiple * dielectric,
                       .diffuse = in.color * (reflected * (1.0f - in.subsurface)),
                       .translucent = in.transmitted_color * (base * in.diffuse_transmission),
                       .clear = in.color * (dielectric * in.thin),
                       .dielectric_f0 = max_component(dielectric_f0),
                       .dielectric_f90 = in.specular,
                       .dielectric_multiple = max_component(dielectric_multiple),
                       .multiple_norm = max(usual.loss, F(1e-12f)),
                       .diffuse_norm = F(1),
                       .mean_loss = usual.loss,
                       .subsurface = reflected * in.subsurface,
                       .albedo = albedo};
    bsdf.diffuse_norm = max(dielectric_transmittance(bsdf, usual), F(1e-4f));
    return bsdf;
}

template <Real F>
Mask<F> is_smooth(const Principled<F>& bsdf) {
    return is_smooth(bsdf.ggx) && max_component(bsdf.diffuse + bsdf.translucent) + bsdf.subsurface == 0.0f;
}

template <Real F>
LobeShares<F> shares_at(const Principled<F>& bsdf, Vector<F> w) {
    return shares_at(bsdf.albedo, bsdf.ggx, w);
}

/// Each part's albedo, given the shares of wo.
template <Real F>
LobeWeights<F> lobe_weights(const Principled<F>& bsdf, LobeShares<F> out) {
    const F clear = max_component(bsdf.clear), to_base = dielectric_transmittance(bsdf, out);
    const SideWeights<F> near{max(single_bounce(out, max_component(bsdf.f0), bsdf.f90), F(1e-5f)),
                              max_component(bsdf.multiple) * out.loss, max_component(bsdf.diffuse) * to_base};
    const SideWeights<F> far{clear * single_bounce(out, 1.0f - bsdf.dielectric_f0, 1.0f - bsdf.dielectric_f90),
                             clear * (1.0f - bsdf.dielectric_multiple) * out.loss,
                             max_component(bsdf.translucent) * to_base};
    return {near, far, near.facets + near.multiple + near.diffuse + far.facets + far.multiple + far.diffuse};
}

/// Gives `facet_color(cosine, through)`: what a facet sends back, or through the wall. The functions below take it, so
/// that a thin film can replace it.
template <Real F>
auto schlick_facets(const Principled<F>& bsdf) {
    return [&bsdf](F cosine, Mask<F> through) {
        const F rise = schlick_weight(cosine);
        return select(through, bsdf.clear * (1.0f - mix(bsdf.dielectric_f0, bsdf.dielectric_f90, rise)),
                      mix(bsdf.f0, grey(bsdf.f90), rise));
    };
}

template <Real F>
SmoothLobes<F> smooth_lobes(const Principled<F>& bsdf, Vector<F> wo, const auto& facet_color) {
    return {select(is_smooth(bsdf.ggx), facet_color(wo.z, no_lanes<F>()), Spectrum<F>{}),
            select(is_smooth(bsdf.ggx), facet_color(wo.z, all_lanes<F>()), Spectrum<F>{})};
}

template <Real F>
PrincipledValue<F> evaluate_parts(const Principled<F>& bsdf, Vector<F> wo, Vector<F> wi, const auto& facet_color) {
    const Mask<F> through = wi.z < 0.0f;
    const Vector<F> above{wi.x, wi.y, abs(wi.z)};
    const Vector<F> half = normalize(wo + above);
    const MicrofacetLobe<F> lobe = reflection_lobe(bsdf.ggx, wo, above, half);
    const LobeShares<F> out = shares_at(bsdf, wo), in = shares_at(bsdf, above);
    const Spectrum<F> multiple =
        select(through, bsdf.clear * max(1.0f - bsdf.dielectric_multiple, F(0)), bsdf.multiple) *
        (out.loss * in.loss / bsdf.multiple_norm);
    const Spectrum<F> base =
        select(through, bsdf.translucent, bsdf.diffuse) *
        (dielectric_transmittance(bsdf, out) * dielectric_transmittance(bsdf, in) / bsdf.diffuse_norm);
    const LobeWeights<F> weights = lobe_weights(bsdf, out);
    const F pdf =
        select(through, weights.far.facets, weights.near.facets) * lobe.pdf +
        select(through, weights.far.multiple, weights.near.multiple) * multiple_scattering_pdf(bsdf.mean_loss, wi.z) +
        select(through, weights.far.diffuse, weights.near.diffuse) * cosine_pdf(wi.z);
    return {facet_color(dot(wo, half), through) * (lobe.pdf * lobe.masking), (multiple + base) * cosine_pdf(wi.z),
            pdf / weights.total, base * cosine_pdf(wi.z)};
}

template <Real F>
BsdfValue<F> evaluate(const Principled<F>& bsdf, Vector<F> wo, Vector<F> wi) {
    const PrincipledValue<F> parts = evaluate_parts(bsdf, wo, wi, schlick_facets(bsdf));
    return {parts.glossy + parts.matte, parts.pdf, parts.diffuse};
}

template <Real F>
PrincipledPick<F> pick(const Principled<F>& bsdf, const LobeWeights<F>& weights, Vector<F> wo, Vector<F> u,
                       const auto& facet_color) {
    const F far = weights.far.facets + weights.far.multiple + weights.far.diffuse;
    const Mask<F> through = u.z * weights.total < far;
    const F facets = select(through, weights.far.facets, weights.near.facets);
    const F multiple = select(through, weights.far.multiple, weights.near.multiple);
    const F matte = multiple + select(through, weights.far.diffuse, weights.near.diffuse);
    const Choice<F> glossy = choose(u.x, facets / (facets + matte));
    const Choice<F> lost = choose(glossy.rest, select(multiple > 0.0f, multiple / matte, F(0)));

    // A mean loss of 1 gives the cosine's density.
    Vector<F> wi = select(glossy.yes, reflect(wo, sample_visible_normal<F>(bsdf.ggx, wo, {glossy.rest, u.y})),
                          sample_multiple_scattering<F>(select(lost.yes, bsdf.mean_loss, F(1)), {lost.rest, u.y}));
    const Mask<F> is_valid = wi.z > 0.0f;
    wi.z = select(through, -wi.z, wi.z);
    BsdfSample<F> picked = thin_delta_sample(wi, facet_color(wo.z, through) * (weights.total / facets), through);
    picked.lobe = select(glossy.yes && is_smooth(bsdf.ggx), picked.lobe,
                         lobe_if<F>(glossy.yes || lost.yes, lobe_flag::glossy, lobe_flag::diffuse));
    return {picked, is_valid};
}

/// The sample for a pick, given the whole BSDF's value there.
template <Real F>
BsdfSample<F> with_weight(const PrincipledPick<F>& picked, const BsdfValue<F>& at) {
    return select(has(picked.sample, lobe_flag::delta), picked.sample,
                  rough_sample(picked.sample.wi, at, picked.is_valid, picked.sample.lobe));
}

template <Real F>
BsdfSample<F> sample(const Principled<F>& bsdf, Vector<F> wo, Vector<F> u) {
    const PrincipledPick<F> picked = pick(bsdf, lobe_weights(bsdf, shares_at(bsdf, wo)), wo, u, schlick_facets(bsdf));
    return with_weight(picked, evaluate(bsdf, wo, picked.sample.wi));
}

}  // namespace GLIMT_ISA
}  // namespace glimt
