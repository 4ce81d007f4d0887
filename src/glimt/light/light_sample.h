#pragma once

#include <glimt/math/rgb.h>
#include <glimt/math/vector.h>

namespace glimt {

/// Light that arrives at a point from one direction, if nothing is in the way.
template <class F>
struct LightSample {
    /// A unit vector towards the light.
    Vector<F> direction;
    /// The radiance over the density; zero if the sample failed.
    Rgb<F> weight;
    /// In solid angle. Infinite for a light that no ray can hit.
    F pdf;
    /// The shadow ray: from the point to just short of the light, or the direction if that is infinitely far.
    Vector<F> span;
    /// Of a surface whose light falls with the cosine, and else zero.
    Vector<F> normal{};
};

/// A shadow ray stops short of its light by this share of its length and of the light's coordinates.
inline constexpr float shadow_slack = 16 * roundoff<float>;

inline namespace GLIMT_ISA {

/// The sample for radiance found with the given density. A density of zero is a failure.
template <Real F>
LightSample<F> light_sample(Vector<F> direction, Rgb<F> radiance, Same<F> pdf, Vector<F> span, Vector<F> normal = {}) {
    return {direction, select(pdf > 0.0f, radiance * (1.0f / pdf), Rgb<F>{}), pdf, span, normal};
}

/// The sample of a surface that, in those lanes, no ray can hit.
template <Real F>
LightSample<F> unseen_where(Mask<F> is_unseen, LightSample<F> light) {
    light.pdf = select(is_unseen && light.pdf > 0.0f, F(infinity<F>), light.pdf);
    return light;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
