#pragma once

// Every BSDF is a record with these functions. Directions are unit vectors that leave the surface, in a shading frame
// whose +z is on the side that the path came from (wo.z > 0).
//
//   evaluate(bsdf, wo, wi) -> BsdfValue     leaves out delta lobes
//   sample(bsdf, wo, u)    -> BsdfSample    from a uniform point of the unit cube
//   is_smooth(bsdf)        -> Mask          whether it has only delta lobes
//   relative_ior(bsdf)     -> F             if it refracts: the index beyond the surface over that on wo's side
//
// They transport radiance. The overloads below add the transport mode.

#include <glimt/math/vector.h>
#include <glimt/sampling/spectrum.h>
#include <glimt/simd/lanes.h>

namespace glimt {

/// What a path carries: radiance if it starts at the camera, importance if it starts at a light.
enum class TransportMode : uint8_t { Radiance, Importance };

/// A sample has one of the first three.
namespace lobe_flag {
inline constexpr uint32_t diffuse = 1, glossy = 2, delta = 4;
inline constexpr uint32_t transmission = 8;
/// A delta transmission that keeps the ray's direction, as through a thin wall.
inline constexpr uint32_t transparent = 16;
/// The start of a random walk inside the object, which gives the colour. `evaluate` leaves this lobe out.
inline constexpr uint32_t subsurface = 32;
}  // namespace lobe_flag

template <class F>
struct BsdfValue {
    /// The BSDF times |cos(wi)|.
    Spectrum<F> value;
    /// The solid-angle density with which `sample` picks wi.
    F pdf;
    /// The part of `value` that is from diffuse lobes.
    Spectrum<F> diffuse{};
};

template <class F>
struct BsdfSample {
    Vector<F> wi;
    /// The value over the density, summed over all lobes but for a delta one. Zero if the sample failed.
    Spectrum<F> weight;
    /// That of a delta lobe is infinite.
    F pdf;
    /// The `lobe_flag`s of the lobe that picked wi.
    UintOf<F> lobe{};
    /// The part of `weight` that is from diffuse lobes, which never refract.
    Spectrum<F> diffuse{};
    /// The index on wi's side over that on wo's.
    F eta = 1.0f;
};

/// The shares of light that a BSDF's delta lobes reflect and transmit, without refraction's factor of eta^2.
template <class F>
struct SmoothLobes {
    Spectrum<F> reflected, transmitted;
};

inline namespace GLIMT_ISA {

/// From 0 to 1, whatever a texture holds.
template <Real F>
Spectrum<F> clamp_albedo(Spectrum<F> color) {
    return {clamp(color.r, 0.0f, 1.0f), clamp(color.g, 0.0f, 1.0f), clamp(color.b, 0.0f, 1.0f)};
}

template <Real F>
BsdfSample<F> select(Mask<F> mask, const BsdfSample<F>& yes, const BsdfSample<F>& no) {
    return {select(mask, yes.wi, no.wi),     select(mask, yes.weight, no.weight),   select(mask, yes.pdf, no.pdf),
            select(mask, yes.lobe, no.lobe), select(mask, yes.diffuse, no.diffuse), select(mask, yes.eta, no.eta)};
}

template <Real F>
Mask<F> has(const BsdfSample<F>& sample, uint32_t lobe_flags) {
    return (sample.lobe & lobe_flags) != 0U;
}

template <Real F>
UintOf<F> lobe_if(Mask<F> mask, uint32_t yes, uint32_t no) {
    return select(mask, UintOf<F>(yes), UintOf<F>(no));
}

/// The sample for a direction that a diffuse or glossy lobe has picked, and any other could have.
template <Real F>
BsdfSample<F> rough_sample(Vector<F> wi, const BsdfValue<F>& at, Mask<F> valid, UintOf<F> lobe) {
    const auto weight_of = [&](Spectrum<F> value) {
        return select(valid && at.pdf > 0.0f, value * (1.0f / at.pdf), Spectrum<F>{});
    };
    return {wi, weight_of(at.value), at.pdf, lobe | lobe_if<F>(wi.z < 0.0f, lobe_flag::transmission, 0),
            weight_of(at.diffuse)};
}

template <Real F>
BsdfSample<F> delta_sample(Vector<F> wi, Spectrum<F> weight) {
    return {wi, weight, infinity<F>,
            lobe_if<F>(wi.z < 0.0f, lobe_flag::delta | lobe_flag::transmission, lobe_flag::delta)};
}

/// A delta sample at a thin wall, where transmission does not bend the ray.
template <Real F>
BsdfSample<F> thin_delta_sample(Vector<F> wi, Spectrum<F> weight, Mask<F> transmits) {
    using namespace lobe_flag;
    return {wi, weight, infinity<F>, lobe_if<F>(transmits, delta | transmission | transparent, delta)};
}

template <template <class> class Bsdf, Real F>
F relative_ior(const Bsdf<F>& /*bsdf*/) {
    return 1.0f;
}

/// Refraction scales radiance by 1 / eta^2, and leaves importance alone (Veach 1997, "Robust Monte Carlo Methods for
/// Light Transport Simulation", section 5.2).
template <template <class> class Bsdf, Real F>
BsdfValue<F> evaluate(const Bsdf<F>& bsdf, Vector<F> wo, Vector<F> wi, TransportMode mode) {
    BsdfValue<F> at = evaluate(bsdf, wo, wi);
    if (mode == TransportMode::Importance) at.value = at.value * select(wi.z < 0.0f, square(relative_ior(bsdf)), F(1));
    return at;
}

template <template <class> class Bsdf, Real F>
BsdfSample<F> sample(const Bsdf<F>& bsdf, Vector<F> wo, Vector<F> u, TransportMode mode) {
    BsdfSample<F> scattered = sample(bsdf, wo, u);
    scattered.eta = select(scattered.wi.z < 0.0f, relative_ior(bsdf), F(1));
    if (mode == TransportMode::Importance) scattered.weight = scattered.weight * square(scattered.eta);
    return scattered;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
