#pragma once

#include <glimt/bsdf/bsdf.h>
#include <glimt/bsdf/fresnel.h>
#include <glimt/bsdf/lobe_albedo.h>
#include <glimt/bsdf/lost_light.h>

namespace glimt {

/// glTF's parameters at a point.
template <class F>
struct PrincipledInputs {
    Spectrum<F> color;
    F metallic;
    /// The head-on reflectance of the part that is not metal, which `specular` scales at every angle.
    Spectrum<F> head_on;
    F specular;
    Ggx<F> ggx;
    /// Of the part that is not metal, the shares that are a thin wall and that are left to another BSDF.
    F thin{}, left_out{};
};

/// glTF's blend of a metal with a glossy film over a diffuse base or a thin wall. Both reflect by Schlick's formula, so
/// one GGX lobe serves them. What that loses between facets comes back as in `Conductor`, and the base gets what the
/// film's albedo E leaves over, as (1 - E(wo)) (1 - E(wi)) / (1 - mean E) (Kelemen and Szirmay-Kalos 2001). A thin wall
/// transmits the mirror image of the lobe.
template <class F>
struct Principled {
    Ggx<F> ggx;
    /// The blended reflectance.
    Spectrum<F> head_on;
    F grazing;
    /// The colours of later bounces, of the base, and of the wall.
    Spectrum<F> later, diffuse, clear;
    /// The film's own, in its brightest channel.
    F film_head_on, film_grazing, film_later;
    /// What the products for later bounces and for the base are divided by.
    F later_norm, diffuse_norm;
    F mean_loss;
    F unused;
    BrushedAlbedo<F> albedo;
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
struct SideOdds {
    F facets, later, diffuse;
};

template <class F>
struct PrincipledOdds {
    SideOdds<F> near, far;
    F total;
};

/// A direction, before it is weighed.
template <class F>
struct PrincipledPick {
    /// Only that of a delta lobe has its weight and density yet.
    BsdfSample<F> sample;
    Mask<F> is_valid;
};

inline namespace GLIMT_ISA {

/// The share of the light that the film lets through.
template <Real F>
F passes_film(const Principled<F>& bsdf, LobeShares<F> shares) {
    return max(1.0f - single_bounce(shares, bsdf.film_head_on, bsdf.film_grazing) - bsdf.film_later * shares.loss,
               F(0));
}

template <Real F>
Principled<F> make_principled(const PrincipledInputs<F>& in, const BrushedAlbedo<F>& albedo) {
    const LobeShares<F> usual = mean_shares(albedo, in.ggx);
    const F film = (1.0f - in.metallic) * (1.0f - in.left_out);
    const Spectrum<F> film_head_on = in.head_on * in.specular;
    const Spectrum<F> film_later = later_tint(film_head_on, in.specular, usual.loss);
    Principled<F> bsdf{.ggx = in.ggx,
                       .head_on = in.color * in.metallic + film_head_on * film,
                       .grazing = in.metallic + in.specular * film,
                       .later = later_tint(in.color, F(1), usual.loss) * in.metallic + film_later * film,
                       .diffuse = in.color * (film * (1.0f - in.thin)),
                       .clear = in.color * (film * in.thin),
                       .film_head_on = max_component(film_head_on),
                       .film_grazing = in.specular,
                       .film_later = max_component(film_later),
                       .later_norm = max(usual.loss, F(1e-12f)),
                       .diffuse_norm = F(1),
                       .mean_loss = usual.loss,
                       .unused = F(0),
                       .albedo = albedo};
    bsdf.diffuse_norm = max(passes_film(bsdf, usual), F(1e-4f));
    return bsdf;
}

template <Real F>
Mask<F> is_smooth(const Principled<F>& bsdf) {
    return is_smooth(bsdf.ggx) && max_component(bsdf.diffuse) == 0.0f;
}

template <Real F>
LobeShares<F> shares_at(const Principled<F>& bsdf, Vector<F> w) {
    return shares_at(bsdf.albedo, bsdf.ggx, w);
}

/// Each part's albedo, given the shares of wo.
template <Real F>
PrincipledOdds<F> odds_of(const Principled<F>& bsdf, LobeShares<F> out) {
    const F clear = max_component(bsdf.clear);
    const SideOdds<F> near{max(single_bounce(out, max_component(bsdf.head_on), bsdf.grazing), F(1e-5f)),
                           max_component(bsdf.later) * out.loss, max_component(bsdf.diffuse) * passes_film(bsdf, out)};
    const SideOdds<F> far{clear * single_bounce(out, 1.0f - bsdf.film_head_on, 1.0f - bsdf.film_grazing),
                          clear * (1.0f - bsdf.film_later) * out.loss, F(0)};
    return {near, far, near.facets + near.later + near.diffuse + far.facets + far.later};
}

/// What a facet at this cosine sends back, or `through` the wall.
template <Real F>
Spectrum<F> facet_color(const Principled<F>& bsdf, F cosine, Mask<F> through) {
    const F rise = schlick_weight(cosine);
    return select(through, bsdf.clear * (1.0f - mix(bsdf.film_head_on, bsdf.film_grazing, rise)),
                  mix(bsdf.head_on, grey(bsdf.grazing), rise));
}

template <Real F>
SmoothLobes<F> smooth_lobes(const Principled<F>& bsdf, Vector<F> wo) {
    return {select(is_smooth(bsdf.ggx), facet_color(bsdf, wo.z, no_lanes<F>()), Spectrum<F>{}),
            select(is_smooth(bsdf.ggx), facet_color(bsdf, wo.z, all_lanes<F>()), Spectrum<F>{})};
}

template <Real F>
PrincipledValue<F> evaluate_parts(const Principled<F>& bsdf, Vector<F> wo, Vector<F> wi) {
    const Mask<F> through = wi.z < 0.0f;
    const Vector<F> above{wi.x, wi.y, abs(wi.z)};
    const Vector<F> half = normalize(wo + above);
    const MicrofacetLobe<F> lobe = reflection_lobe(bsdf.ggx, wo, above, half);
    const LobeShares<F> out = shares_at(bsdf, wo), in = shares_at(bsdf, above);
    const Spectrum<F> later = select(through, bsdf.clear * max(1.0f - bsdf.film_later, F(0)), bsdf.later) *
                              (out.loss * in.loss / bsdf.later_norm);
    const F base = select(through, F(0), passes_film(bsdf, out) * passes_film(bsdf, in) / bsdf.diffuse_norm);

    const PrincipledOdds<F> odds = odds_of(bsdf, out);
    const F pdf = select(through, odds.far.facets, odds.near.facets) * lobe.pdf +
                  select(through, odds.far.later, odds.near.later) * lost_light_pdf(bsdf.mean_loss, wi.z) +
                  select(through, F(0), odds.near.diffuse) * cosine_pdf(wi.z);
    return {facet_color(bsdf, dot(wo, half), through) * (lobe.pdf * lobe.masking),
            (later + bsdf.diffuse * base) * cosine_pdf(wi.z), pdf / odds.total, bsdf.diffuse * base * cosine_pdf(wi.z)};
}

template <Real F>
BsdfValue<F> evaluate(const Principled<F>& bsdf, Vector<F> wo, Vector<F> wi) {
    const PrincipledValue<F> parts = evaluate_parts(bsdf, wo, wi);
    return {parts.glossy + parts.matte, parts.pdf, parts.diffuse};
}

template <Real F>
PrincipledPick<F> pick(const Principled<F>& bsdf, const PrincipledOdds<F>& odds, Vector<F> wo, Vector<F> u) {
    const F far = odds.far.facets + odds.far.later;
    const Mask<F> through = u.z * odds.total < far;
    const F facets = select(through, odds.far.facets, odds.near.facets);
    const F later = select(through, odds.far.later, odds.near.later);
    const F matte = later + select(through, F(0), odds.near.diffuse);
    const Choice<F> glossy = choose(u.x, facets / (facets + matte));
    const Choice<F> lost = choose(glossy.rest, select(later > 0.0f, later / matte, F(0)));

    // A mean loss of 1 gives the cosine's density.
    Vector<F> wi = select(glossy.yes, reflect(wo, sample_visible_normal<F>(bsdf.ggx, wo, {glossy.rest, u.y})),
                          sample_lost_light<F>(select(lost.yes, bsdf.mean_loss, F(1)), {lost.rest, u.y}));
    const Mask<F> is_valid = wi.z > 0.0f;
    wi.z = select(through, -wi.z, wi.z);
    BsdfSample<F> picked = thin_delta_sample(wi, facet_color(bsdf, wo.z, through) * (odds.total / facets), through);
    picked.lobe = select(glossy.yes && is_smooth(bsdf.ggx), picked.lobe,
                         lobe_if<F>(glossy.yes || lost.yes, lobe_flag::glossy, lobe_flag::diffuse));
    return {picked, is_valid};
}

/// The sample for a pick, given the whole BSDF's value there.
template <Real F>
BsdfSample<F> weighed(const PrincipledPick<F>& picked, const BsdfValue<F>& at) {
    return select(has(picked.sample, lobe_flag::delta), picked.sample,
                  rough_sample(picked.sample.wi, at, picked.is_valid, picked.sample.lobe));
}

template <Real F>
BsdfSample<F> sample(const Principled<F>& bsdf, Vector<F> wo, Vector<F> u) {
    const PrincipledPick<F> picked = pick(bsdf, odds_of(bsdf, shares_at(bsdf, wo)), wo, u);
    return weighed(picked, evaluate(bsdf, wo, picked.sample.wi));
}

}  // namespace GLIMT_ISA
}  // namespace glimt
