#pragma once

// The GGX distribution of microfacet normals, with Smith's height-correlated masking (Heitz 2014).

#include <glimt/sampling/warp.h>

namespace glimt {

/// Widths along x and y. Both are zero for a perfectly smooth surface; otherwise neither is.
template <class F>
struct Ggx {
    F x, y;
};

/// A lobe's density before Fresnel's term, and its value over that density.
template <class F>
struct MicrofacetLobe {
    F pdf, masking;
};

inline namespace GLIMT_ISA {

/// Widths are held to a range in which floats stay finite.
template <Real F>
Ggx<F> make_ggx(F x, F y) {
    constexpr float smooth_below = 1e-3f, narrowest = 1e-4f, widest = 10;
    const Mask<F> smooth = max(x, y) < smooth_below;
    return {select(smooth, F(0), clamp(x, narrowest, widest)), select(smooth, F(0), clamp(y, narrowest, widest))};
}

template <Real F>
Ggx<F> select(Mask<F> mask, Ggx<F> yes, Ggx<F> no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y)};
}

template <Real F>
Mask<F> is_smooth(Ggx<F> ggx) {
    return ggx.x == 0.0f;
}

/// The density of facets with unit normal `m`, by projected area.
template <Real F>
F facet_density(Ggx<F> ggx, Vector<F> m) {
    const F area = ggx.x * ggx.y;
    const F stretched = square(m.x * ggx.y) + square(m.y * ggx.x) + square(m.z * area);
    return area * square(area / stretched) * (1.0f / pi<F>);
}

/// |w.z| (1 + 2 Lambda(w)), which unlike Lambda stays finite at the horizon.
template <Real F>
F stretched_length(Ggx<F> ggx, Vector<F> w) {
    return sqrt(square(ggx.x * w.x) + square(ggx.y * w.y) + w.z * w.z);
}

/// Of the facets that `wo` sees, the share that `wi` sees too: G2 / G1.
template <Real F>
F masking(Ggx<F> ggx, Vector<F> wo, Vector<F> wi) {
    const F out = stretched_length(ggx, wo);
    return abs(wi.z) * (out + wo.z) / (abs(wi.z) * out + wo.z * stretched_length(ggx, wi));
}

/// The density of `sample_visible_normal` at `m`, over dot(wo, m).
template <Real F>
F visible_density(Ggx<F> ggx, Vector<F> wo, Vector<F> m) {
    return 2.0f * facet_density(ggx, m) / (stretched_length(ggx, wo) + wo.z);
}

/// A facet that `wo` sees, in proportion to its projected area (Dupuy and Benyoub 2023, "Sampling Visible GGX Normals
/// with Spherical Caps"). A smooth surface gives +z.
template <Real F>
Vector<F> sample_visible_normal(Ggx<F> ggx, Vector<F> wo, Vector2<F> u) {
    const Vector<F> up{F(0), F(0), F(1)};
    const Vector<F> view = normalize(Vector<F>{ggx.x * wo.x, ggx.y * wo.y, wo.z}, up);
    const Vector<F> half = sample_cone(u, 1.0f + view.z) + view;
    return normalize(Vector<F>{ggx.x * half.x, ggx.y * half.y, max(half.z, F(0))}, up);
}

/// Reflection in the facet `half` between `wo` and `wi`. Zero below the horizon and for a smooth surface.
template <Real F>
MicrofacetLobe<F> reflection_lobe(Ggx<F> ggx, Vector<F> wo, Vector<F> wi, Vector<F> half) {
    const Mask<F> valid = wi.z > 0.0f && !is_smooth(ggx);
    return {select(valid, 0.25f * visible_density(ggx, wo, half), F(0)), select(valid, masking(ggx, wo, wi), F(0))};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
