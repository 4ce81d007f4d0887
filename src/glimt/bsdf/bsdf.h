#pragma once

// Every BSDF is a record with these functions, over unit vectors that leave the surface, in a shading frame whose +z
// is on the viewer's side (wo.z > 0):
//
//   evaluate(bsdf, wo, wi) -> BsdfValue     leaves out perfectly smooth lobes
//   sample(bsdf, wo, u)    -> BsdfSample    from a uniform point of the unit cube
//   is_smooth(bsdf)        -> Mask          whether it has only perfectly smooth lobes

#include <glimt/math/rgb.h>
#include <glimt/math/vector.h>

namespace glimt {

template <class F>
struct BsdfValue {
    /// The BSDF times |cos(wi)|.
    Rgb<F> value;
    /// The solid-angle density with which `sample` picks wi.
    F pdf;
};

template <class F>
struct BsdfSample {
    Vector<F> wi;
    /// The value over the density; zero if the sample failed.
    Rgb<F> weight;
    /// Infinite for a perfectly smooth lobe, and `straight_on` if that leads straight through a thin wall.
    F pdf;
};

/// The shares of light that a BSDF's perfectly smooth lobes reflect and transmit, without refraction's factor of eta^2.
template <class F>
struct SmoothLobes {
    Rgb<F> reflected, transmitted;
};

inline constexpr float straight_on = -infinity<float>;

inline namespace GLIMT_ISA {

/// From 0 to 1, whatever a texture holds.
template <Real F>
Rgb<F> clamp_albedo(Rgb<F> color) {
    return {clamp(color.r, 0.0f, 1.0f), clamp(color.g, 0.0f, 1.0f), clamp(color.b, 0.0f, 1.0f)};
}

template <Real F>
BsdfSample<F> select(Mask<F> mask, const BsdfSample<F>& yes, const BsdfSample<F>& no) {
    return {select(mask, yes.wi, no.wi), select(mask, yes.weight, no.weight), select(mask, yes.pdf, no.pdf)};
}

/// Shadow rays find such light too, so the path keeps the density of its last turn.
template <Real F>
Mask<F> went_straight(const BsdfSample<F>& sample) {
    return sample.pdf == straight_on;
}

/// The sample for a direction that any of a BSDF's rough lobes could have picked.
template <Real F>
BsdfSample<F> rough_sample(Vector<F> wi, const BsdfValue<F>& at, Mask<F> valid) {
    return {wi, select(valid && at.pdf > 0.0f, at.value * (1.0f / at.pdf), Rgb<F>{}), at.pdf};
}

/// `sample`, but in the lanes of `smooth` one from a perfectly smooth lobe.
template <Real F>
BsdfSample<F> or_smooth(const BsdfSample<F>& sample, Mask<F> smooth, Rgb<F> weight) {
    return {sample.wi, select(smooth, weight, sample.weight), select(smooth, F(infinity<F>), sample.pdf)};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
