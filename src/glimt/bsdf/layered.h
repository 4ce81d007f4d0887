#pragma once

#include <glimt/bsdf/principled.h>
#include <glimt/bsdf/sheen.h>
#include <glimt/bsdf/tinted_glass.h>
#include <glimt/math/frame.h>

namespace glimt {

/// A GGX lobe for an index of 1.5, about its own normal.
template <class F>
struct Clearcoat {
    /// On the viewer's side.
    Vector<F> normal;
    F weight;
    Ggx<F> ggx;
    std::array<F, 2> unused;
    LobeAlbedo<F> albedo;
};

/// All of glTF's material: a clearcoat over sheen, over a blend of `Principled` and solid glass. With T the share that
/// the layers' albedos leave over, glossy lobes below get min(T(wo), T(wi)), and matte ones T(wo) T(wi) over the mean
/// of T. Both are reciprocal and make no light; the second loses none, nor does the first for a mirror.
template <class F>
struct Layered {
    Clearcoat<F> coat;
    Sheen<F> sheen;
    /// Its colours leave out the share of the glass.
    Principled<F> base;
    TintedGlass<F> glass;
    F glass_share;
    /// The surface as it would be without the glass's `film`. That of `base` has a bound on the film's reflectance.
    PrincipledInputs<F> bare;
};

/// What the layers let through in one direction.
template <class F>
struct LayerTransmittance {
    F coat, both;
};

/// The chances of sampling each part.
template <class F>
struct LayerChances {
    F subsurface, coat, sheen, glass, base;
};

inline constexpr float clearcoat_f0 = 0.04f;

inline namespace GLIMT_ISA {

template <Real F>
[[gnu::noinline, gnu::flatten]] LayerTransmittance<F> layer_transmittance(const Layered<F>& bsdf, F coat_cosine,
                                                                          F cosine) {
    F coat = 1.0f;
    if (any(bsdf.coat.weight > 0.0f)) {
        const F albedo = single_bounce(shares_at(bsdf.coat.albedo, coat_cosine), clearcoat_f0, 1.0f);
        coat = max(1.0f - bsdf.coat.weight * albedo, F(0));
    }
    return {coat,
            any(max_component(bsdf.sheen.color) > 0.0f) ? coat * (1.0f - sheen_albedo_at(bsdf.sheen, cosine)) : coat};
}

/// A thin wall has its layers on both sides.
template <Real F>
LayerTransmittance<F> layer_transmittance(const Layered<F>& bsdf, Vector<F> w) {
    return layer_transmittance(bsdf, dot(bsdf.coat.normal, Vector<F>{w.x, w.y, abs(w.z)}), w.z);
}

/// Divides the base's matte lobes by the mean of T over each, from Gauss's rule of four points.
template <Real F>
void normalize_matte_lobes(Layered<F>& bsdf) {
    if (!any(bsdf.coat.weight > 0.0f || max_component(bsdf.sheen.color) > 0.0f)) return;
    static constexpr std::array<Vector2<float>, 4> rule{
        {{0.0694318f, 0.173927f}, {0.330009f, 0.326073f}, {0.669991f, 0.326073f}, {0.930568f, 0.173927f}}};
    Vector2<F> bare{}, covered{};
    for (const auto [cosine, weight] : rule) {
        const float aside = sqrt(0.5f - 0.5f * cosine * cosine);
        const LobeShares<F> shares = shares_at(bsdf.base, Vector<F>{F(aside), F(aside), F(cosine)});
        const Vector2<F> lobes{(shares.loss + 1e-9f) * (weight * cosine),
                               (dielectric_transmittance(bsdf.base, shares) + 1e-9f) * (weight * cosine)};
        bare = bare + lobes;
        covered = covered + lobes * layer_transmittance(bsdf, F(cosine), F(cosine)).both;
    }
    bsdf.base.multiple_norm = bsdf.base.multiple_norm * (covered.x / bare.x);
    bsdf.base.diffuse_norm = bsdf.base.diffuse_norm * (covered.y / bare.y);
}

template <Real F>
Mask<F> is_smooth(const Layered<F>& bsdf) {
    return is_smooth(bsdf.base) && max_component(bsdf.sheen.color) == 0.0f &&
           (bsdf.coat.weight == 0.0f || is_smooth(bsdf.coat.ggx));
}

template <Real F>
F relative_ior(const Layered<F>& bsdf) {
    return select(bsdf.glass_share > 0.0f, bsdf.glass.clear.eta, F(1));
}

template <Real F>
F reflectance(const Clearcoat<F>& coat, F cosine) {
    return coat.weight * mix(F(clearcoat_f0), F(1), schlick_weight(cosine));
}

/// As in glTF, what lies below gets what the film's brightest channel leaves.
template <Real F>
[[gnu::noinline]] Spectrum<F> iridescent_facet(const Layered<F>& bsdf, F cosine, Mask<F> through) {
    const PrincipledInputs<F>& bare = bsdf.bare;
    const FilmCrossing<F> crossing = cross_film(bsdf.glass.film, cosine);
    const auto over = [&](Spectrum<F> f0, F f90) {
        return mix(mix(f0, grey(f90), schlick_weight(cosine)), reflectance(crossing, f0), bsdf.glass.film.weight);
    };
    const Spectrum<F> dielectric = over(bare.f0 * bare.specular, bare.specular);
    return select(
        through, bsdf.base.clear * (1.0f - max_component(dielectric)),
        over(bare.color, F(1)) * bare.metallic + dielectric * ((1.0f - bare.metallic) * (1.0f - bare.left_out)));
}

template <Real F>
auto facets_of(const Layered<F>& bsdf) {
    return [&bsdf](F cosine, Mask<F> through) {
        const Spectrum<F> plain = schlick_facets(bsdf.base)(cosine, through);
        const Mask<F> has_film = bsdf.glass.film.weight > 0.0f;
        return any(has_film) ? select(has_film, iridescent_facet(bsdf, cosine, through), plain) : plain;
    };
}

/// The coat is taken to have the frame's normal.
template <Real F>
SmoothLobes<F> smooth_lobes(const Layered<F>& bsdf, Vector<F> wo) {
    const F out = layer_transmittance(bsdf, wo).both, both = min(out, layer_transmittance(bsdf, -wo).both);
    const SmoothLobes<F> base = smooth_lobes(bsdf.base, wo, facets_of(bsdf)), glass = smooth_lobes(bsdf.glass, wo);
    const auto share_of = [&](Spectrum<F> lobe) {
        return select(bsdf.glass_share > 0.0f, lobe * bsdf.glass_share, Spectrum<F>{});
    };
    const F coat = select(is_smooth(bsdf.coat.ggx), reflectance(bsdf.coat, wo.z), F(0));
    return {(base.reflected + share_of(glass.reflected)) * both + grey(coat),
            base.transmitted * both + share_of(glass.transmitted) * out};
}

/// The share of the light below the layers that starts a random walk.
template <Real F>
F subsurface_albedo(const Layered<F>& bsdf, LobeShares<F> shares) {
    return bsdf.base.subsurface * dielectric_transmittance(bsdf.base, shares);
}

template <Real F>
LayerChances<F> chances_of(const Layered<F>& bsdf, LayerTransmittance<F> out, LobeShares<F> shares, F base_albedo) {
    const F coat = 1.0f - out.coat, sheen = max(out.coat - out.both, 0.02f * max_component(bsdf.sheen.color));
    const F below = max(out.both, F(1e-3f));
    const F glass = below * bsdf.glass_share, base = below * base_albedo;
    // Even a black object lets light through where it is thin.
    const F subsurface = below * subsurface_albedo(bsdf, shares) * max(max_component(bsdf.bare.color), F(0.1f));
    const F per_total = 1.0f / (subsurface + coat + sheen + glass + base);
    return {subsurface * per_total, coat * per_total, sheen * per_total, glass * per_total, base * per_total};
}

template <Real F>
BsdfValue<F> evaluate(const Clearcoat<F>& coat, Vector<F> wo, Vector<F> wi) {
    const Basis<F> axes = basis_around(coat.normal);
    const Vector<F> out = to_local(axes, wo), in = to_local(axes, wi), half = normalize(out + in);
    const MicrofacetLobe<F> lobe = reflection_lobe(coat.ggx, out, in, half);
    return {grey(reflectance(coat, dot(out, half)) * lobe.pdf * lobe.masking), lobe.pdf};
}

template <Real F>
[[gnu::noinline, gnu::flatten]] BsdfValue<F> evaluate(const Layered<F>& bsdf, Vector<F> wo, Vector<F> wi) {
    const LayerTransmittance<F> out = layer_transmittance(bsdf, wo), in = layer_transmittance(bsdf, wi);
    const LobeShares<F> shares = shares_at(bsdf.base, wo);
    const LayerChances<F> chances = chances_of(bsdf, out, shares, lobe_weights(bsdf.base, shares).total);
    const PrincipledValue<F> base = evaluate_parts(bsdf.base, wo, wi, facets_of(bsdf));
    const F glossy = min(out.both, in.both);
    BsdfValue<F> sum{base.glossy * glossy + base.matte * (out.both * in.both), base.pdf * chances.base,
                     base.diffuse * (out.both * in.both)};
    const auto add = [&](Mask<F> counts, Spectrum<F> value, F pdf) {
        sum.value = select(counts, sum.value + value, sum.value);
        sum.pdf = select(counts, sum.pdf + pdf, sum.pdf);
    };
    if (const Mask<F> counts = bsdf.glass_share > 0.0f; any(counts)) {
        const BsdfValue<F> glass = evaluate(bsdf.glass, wo, wi);
        add(counts, glass.value * (bsdf.glass_share * select(wi.z < 0.0f, out.both, glossy)),
            glass.pdf * chances.glass);
    }
    if (const Mask<F> counts = chances.sheen > 0.0f && wi.z > 0.0f; any(counts)) {
        const Spectrum<F> sheen = sheen_value(bsdf.sheen, wo, wi) * min(out.coat, in.coat);
        add(counts, sheen, chances.sheen * cone_pdf(F(1)));
        sum.diffuse = select(counts, sum.diffuse + sheen, sum.diffuse);  // As in Cycles' passes.
    }
    if (const Mask<F> counts = bsdf.coat.weight > 0.0f && wi.z > 0.0f; any(counts)) {
        const BsdfValue<F> coat = evaluate(bsdf.coat, wo, wi);
        add(counts, coat.value, coat.pdf * chances.coat);
    }
    return sum;
}

template <Real F>
PrincipledPick<F> pick(const Clearcoat<F>& coat, Vector<F> wo, Vector2<F> u) {
    const Basis<F> axes = basis_around(coat.normal);
    const Vector<F> out = to_local(axes, wo);
    const Vector<F> in = reflect(out, sample_visible_normal(coat.ggx, out, u)), wi = to_world(axes, in);
    const Mask<F> is_valid = in.z > 0.0f && wi.z > 0.0f;
    const UintOf<F> lobe = lobe_if<F>(is_valid && is_smooth(coat.ggx), lobe_flag::delta, lobe_flag::glossy);
    return {{wi, grey(reflectance(coat, out.z)), F(infinity<F>), lobe}, is_valid};
}

template <Real F>
PrincipledPick<F> pick(const TintedGlass<F>& glass, Vector<F> wo, Vector<F> u) {
    const BsdfSample<F> clear = sample(glass.clear, wo, u);
    const Spectrum<F> gain = facet_gain(glass, fresnel_dielectric(wo.z, glass.clear.eta), wo.z, clear.wi.z < 0.0f);
    return {{clear.wi, clear.weight * gain * tint_towards(glass, clear.wi), clear.pdf, clear.lobe},
            clear.weight.r > 0.0f};
}

template <Real F>
[[gnu::noinline, gnu::flatten]] BsdfSample<F> sample(const Layered<F>& bsdf, Vector<F> wo, Vector<F> u) {
    const LayerTransmittance<F> out = layer_transmittance(bsdf, wo);
    const LobeShares<F> shares = shares_at(bsdf.base, wo);
    const LobeWeights<F> weights = lobe_weights(bsdf.base, shares);
    const LayerChances<F> chances = chances_of(bsdf, out, shares, weights.total);
    const Choice<F> enters = choose(u.z, chances.subsurface);
    const auto inward = [&] {
        return BsdfSample<F>{-sample_cosine<F>({u.x, u.y}),
                             grey(out.both * subsurface_albedo(bsdf, shares) / chances.subsurface), F(infinity<F>),
                             lobe_flag::diffuse | lobe_flag::subsurface};
    };
    if (all(enters.yes)) return inward();
    const Choice<F> coat = choose(enters.rest, chances.coat / (1.0f - chances.subsurface));
    const Choice<F> sheen = choose(coat.rest, chances.sheen / (chances.sheen + chances.glass + chances.base));
    const Choice<F> glass = choose(sheen.rest, chances.glass / (chances.glass + chances.base));

    PrincipledPick<F> picked = pick(bsdf.base, weights, wo, {u.x, u.y, glass.rest}, facets_of(bsdf));
    const auto prefer = [&](Mask<F> yes, const PrincipledPick<F>& other) {
        picked = {select(yes, other.sample, picked.sample), (yes && other.is_valid) || (!yes && picked.is_valid)};
    };
    if (any(glass.yes)) prefer(glass.yes, pick(bsdf.glass, wo, {u.x, u.y, glass.rest}));
    const F covered = select(glass.yes && picked.sample.wi.z < 0.0f, out.both,
                             min(out.both, layer_transmittance(bsdf, picked.sample.wi).both));
    F gain = covered * select(glass.yes, bsdf.glass_share / chances.glass, 1.0f / chances.base);
    if (any(sheen.yes))
        prefer(sheen.yes, {{sample_cone<F>({u.x, u.y}, 1.0f), {}, F(0), lobe_flag::diffuse}, sheen.yes});
    if (any(coat.yes)) prefer(coat.yes, pick(bsdf.coat, wo, Vector2<F>{u.x, u.y}));
    gain = select(coat.yes, 1.0f / chances.coat, gain);
    picked.sample.weight = picked.sample.weight * gain;
    const BsdfSample<F> outward = with_weight(
        picked, all(has(picked.sample, lobe_flag::delta)) ? BsdfValue<F>{} : evaluate(bsdf, wo, picked.sample.wi));
    return any(enters.yes) ? select(enters.yes, inward(), outward) : outward;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
