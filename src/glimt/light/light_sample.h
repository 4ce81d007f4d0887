#pragma once

#include <glimt/math/vector.h>
#include <glimt/sampling/spectrum.h>

namespace glimt {

/// Light that arrives at a point from one direction, if nothing is in the way.
template <class F>
struct LightSample {
    /// A unit vector towards the light.
    Vector<F> direction;
    /// The radiance over the density; zero if the sample failed.
    Spectrum<F> weight;
    /// In solid angle. That of a delta light is infinite.
    F pdf;
    /// The shadow ray: from the point to just short of the light, or the direction if that is infinitely far.
    Vector<F> span;
    /// Of a surface whose light falls with the cosine, and else zero.
    Vector<F> normal{};
    /// Whether no ray can hit the light, so that only light sampling finds it.
    Mask<F> is_delta{};
    /// An index into `light_groups`.
    UintOf<F> light_group{};
    /// See `Lights::first_numbers`.
    UintOf<F> number{};
    /// For a volume, the `medium_id` that must fill the place, or it has no light there. Else 0.
    UintOf<F> medium{};
};

/// A shadow ray stops short of its light by this share of its length and of the light's coordinates.
inline constexpr float shadow_epsilon = 16 * roundoff<float>;

inline namespace GLIMT_ISA {

/// The sample for radiance found with the given density. A density of zero is a failure.
template <Real F>
LightSample<F> light_sample(Vector<F> direction, Spectrum<F> radiance, Same<F> pdf, Vector<F> span,
                            Vector<F> normal = {}) {
    return {direction, select(pdf > 0.0f, radiance * (1.0f / pdf), Spectrum<F>{}), pdf, span, normal};
}

/// The sample of a surface that, in those lanes, no ray can hit.
template <Real F>
LightSample<F> unseen_where(Mask<F> is_unseen, LightSample<F> light) {
    light.is_delta = is_unseen && light.pdf > 0.0f;
    light.pdf = select(light.is_delta, F(infinity<F>), light.pdf);
    return light;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
