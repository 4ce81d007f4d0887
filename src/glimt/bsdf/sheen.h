#pragma once

// The fuzz of cloth (Conty and Kulla 2017, "Production Friendly Microfacet Sheen BRDF"), with the constants of
// KHR_materials_sheen.

#include <glimt/bsdf/albedo_curve.h>
#include <glimt/bsdf/albedo_table.h>
#include <glimt/math/vector.h>
#include <glimt/simd/exponential.h>

namespace glimt {

template <class F>
struct Sheen {
    Spectrum<F> color;
    /// At least `narrowest_sheen`.
    F alpha;
    /// The albedo of `sheen_lobe` over `sheen_headroom`.
    AlbedoCurve<F> albedo;
};

inline constexpr float narrowest_sheen = alpha_of_knot(3);
/// At the horizon a narrow lobe would reflect up to three times the light that it gets.
inline constexpr float sheen_headroom = 4;

inline namespace GLIMT_ISA {

/// The paper's fit of Smith's Lambda.
template <Real F>
F sheen_lambda(F alpha, F cosine) {
    const F t = square(1.0f - alpha);
    const auto fit = [&](F x) {
        const F power = exp32(mix(F(0.19823f), F(0.16801f), t) * log32(max(x, F(1e-20f))));
        return mix(F(21.5473f), F(25.3245f), t) / (1.0f + mix(F(3.82987f), F(3.32435f), t) * power) +
               mix(F(-1.97760f), F(-1.27393f), t) * x + mix(F(-4.32054f), F(-4.85967f), t);
    };
    const F lower = fit(min(cosine, 1.0f - cosine));
    return exp32(select(cosine < 0.5f, lower, 2.0f * fit(F(0.5f)) - lower));
}

/// The value of a white lobe, given 1 + Lambda(wo) + Lambda(wi).
template <Real F>
F sheen_lobe(F alpha, Vector<F> wo, Vector<F> wi, F hidden) {
    const Vector<F> half = wo + wi;
    const F sine_squared = max((square(half.x) + square(half.y)) / length_squared(half), F(1e-20f));
    const F density = (2.0f + 1.0f / alpha) * exp32(log32(sine_squared) * 0.5f / alpha) * (0.5f / pi<F>);
    return density / (4.0f * wo.z * hidden);
}

template <Real F>
F unbounded_albedo(const Sheen<F>& sheen, F cosine) {
    return sheen_headroom * at(sheen.albedo, cosine);
}

/// The share of the light that it keeps from what lies below.
template <Real F>
F sheen_albedo_at(const Sheen<F>& sheen, F cosine) {
    return max_component(sheen.color) * min(unbounded_albedo(sheen, cosine), F(1));
}

/// Scaled down where it would make light. `wi` must be above the horizon.
template <Real F>
[[gnu::noinline, gnu::flatten]] Spectrum<F> sheen_value(const Sheen<F>& sheen, Vector<F> wo, Vector<F> wi) {
    const F hidden = 1.0f + sheen_lambda(sheen.alpha, wo.z) + sheen_lambda(sheen.alpha, wi.z);
    const F excess = max(max(unbounded_albedo(sheen, wo.z), unbounded_albedo(sheen, wi.z)), F(1));
    return sheen.color * (sheen_lobe(sheen.alpha, wo, wi, hidden) / excess);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
