#pragma once

#include <glimt/bsdf/albedo_curve.h>
#include <glimt/bsdf/bsdf.h>
#include <glimt/bsdf/fresnel.h>
#include <glimt/bsdf/ggx.h>
#include <glimt/bsdf/multiple_scattering.h>

namespace glimt {

/// The boundary of glass as seen from one side: smooth, or GGX (Walter et al. 2007, "Microfacet Models for Refraction
/// through Rough Surfaces"). What single bounces lose on either side is pooled, and leaves on both in proportion to
/// loss times index squared: that conserves energy and keeps the BSDF reciprocal.
template <class F>
struct Dielectric {
    /// The index beyond the boundary over the viewer's. It must not be 1 unless the surface is smooth.
    F eta;
    Ggx<F> ggx;
    /// The solid's index at 486.1 nm less that at 656.3 nm. The integrator applies it to `eta`.
    F dispersion;
    /// What a single bounce loses on the viewer's side and on the other; zero if it is not to be put back.
    AlbedoCurve<F> near_loss, far_loss;
};

/// The facet that turns one direction into another. All is zero if there is none, or the surface is smooth.
template <class F>
struct GlassFacet {
    F reflectance, cosine;
    /// Of the second direction, if the facets that the first one sees always sent it to that side.
    F density;
    F masking;
};

inline namespace GLIMT_ISA {

template <Real F>
Mask<F> is_smooth(const Dielectric<F>& glass) {
    return is_smooth(glass.ggx);
}

template <Real F>
F relative_ior(const Dielectric<F>& glass) {
    return glass.eta;
}

template <Real F>
SmoothLobes<F> smooth_lobes(const Dielectric<F>& glass, Vector<F> wo) {
    const F reflected = fresnel_dielectric(wo.z, glass.eta);
    return {grey(select(is_smooth(glass), reflected, F(0))), grey(select(is_smooth(glass), 1.0f - reflected, F(0)))};
}

template <Real F>
F pooled_loss(const Dielectric<F>& glass) {
    return glass.near_loss.mean + square(glass.eta) * glass.far_loss.mean;
}

/// `wi` may be on either side.
template <Real F>
GlassFacet<F> facet_between(Ggx<F> ggx, F eta, Vector<F> wo, Vector<F> wi) {
    const Mask<F> through = wi.z < 0.0f;
    const Vector<F> sum = wo + wi * select(through, eta, F(1));
    const Vector<F> m = normalize(sum) * copysign(F(1), sum.z);
    const F cos_out = dot(wo, m), cos_in = dot(wi, m);
    const F per_facet = select(through, -cos_out * cos_in * square(eta) / length_squared(sum), F(0.25f));
    const Mask<F> valid = cos_out > 0.0f && cos_in * wi.z > 0.0f && !is_smooth(ggx);
    return {select(valid, fresnel_dielectric(cos_out, eta), F(0)), select(valid, cos_out, F(0)),
            select(valid, per_facet * visible_density(ggx, wo, m), F(0)), select(valid, masking(ggx, wo, wi), F(0))};
}

template <Real F>
BsdfValue<F> single_bounce(const Dielectric<F>& glass, GlassFacet<F> facet, Vector<F> wi) {
    const Mask<F> through = wi.z < 0.0f;
    const F pdf = select(through, 1.0f - facet.reflectance, facet.reflectance) * facet.density;
    // Radiance is diluted on entering a thinner medium.
    return {grey(pdf * facet.masking / select(through, square(glass.eta), F(1))), pdf};
}

template <Real F>
BsdfValue<F> evaluate(const Dielectric<F>& glass, Vector<F> wo, Vector<F> wi) {
    const Mask<F> through = wi.z < 0.0f;
    const BsdfValue<F> once = single_bounce(glass, facet_between(glass.ggx, glass.eta, wo, wi), wi);
    F value = once.value.r, pdf = once.pdf;
    const F pool = pooled_loss(glass);
    if (any(pool > 0.0f)) {
        const F lost = at(glass.near_loss, wo.z);
        const F leaves = select(through, at(glass.far_loss, wi.z), at(glass.near_loss, wi.z));
        const F side = select(through, pool - glass.near_loss.mean, glass.near_loss.mean);
        const F lobe_density =
            multiple_scattering_pdf(select(through, glass.far_loss.mean, glass.near_loss.mean), wi.z);
        value = select(pool > 0.0f, value + lost * leaves * cosine_pdf(wi.z) / pool, value);
        pdf = select(pool > 0.0f, mix(pdf, side * lobe_density / pool, lost), pdf);
    }
    return {grey(value), pdf};
}

template <Real F>
BsdfSample<F> sample(const Dielectric<F>& glass, Vector<F> wo, Vector<F> u) {
    const F pool = pooled_loss(glass);
    const Choice<F> pooled = choose(u.x, select(pool > 0.0f, at(glass.near_loss, wo.z), F(0)));
    const Vector2<F> rest{pooled.rest, u.y};
    const Vector<F> m = sample_visible_normal(glass.ggx, wo, rest);
    const Mask<F> reflects =
        u.z < select(pooled.yes, glass.near_loss.mean / pool, fresnel_dielectric(dot(wo, m), glass.eta));
    Vector<F> wi = select(reflects, reflect(wo, m), refract(wo, m, glass.eta));
    if (any(pooled.yes)) {
        const Vector<F> away =
            sample_multiple_scattering(select(reflects, glass.near_loss.mean, glass.far_loss.mean), rest);
        wi = select(pooled.yes, select(reflects, away, -away), wi);
    }

    const BsdfSample<F> smooth = delta_sample(wi, grey(select(reflects, F(1), 1.0f / square(glass.eta))));
    if (all(is_smooth(glass))) return smooth;
    return select(is_smooth(glass), smooth,
                  rough_sample(wi, evaluate(glass, wo, wi), reflects != (wi.z < 0.0f), lobe_flag::glossy));
}

}  // namespace GLIMT_ISA
}  // namespace glimt
