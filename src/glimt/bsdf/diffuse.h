#pragma once

#include <glimt/bsdf/bsdf.h>
#include <glimt/sampling/warp.h>
#include <glimt/simd/lanes.h>

namespace glimt {

/// Lambertian reflection and transmission.
template <class F>
struct Diffuse {
    Spectrum<F> reflectance, transmittance;
};

inline namespace GLIMT_ISA {

template <Real F>
Mask<F> is_smooth(const Diffuse<F>& /*diffuse*/) {
    return no_lanes<F>();
}

template <Real F>
F transmission_chance(const Diffuse<F>& diffuse) {
    const F through = max_component(diffuse.transmittance);
    return select(through > 0.0f, through / (through + max_component(diffuse.reflectance)), F(0));
}

template <Real F>
BsdfValue<F> evaluate(const Diffuse<F>& diffuse, Vector<F> /*wo*/, Vector<F> wi) {
    const Mask<F> through = wi.z < 0.0f;
    const F chance = transmission_chance(diffuse);
    const Spectrum<F> value = select(through, diffuse.transmittance, diffuse.reflectance) * cosine_pdf(wi.z);
    return {value, select(through, chance, 1.0f - chance) * cosine_pdf(wi.z), value};
}

template <Real F>
BsdfSample<F> sample(const Diffuse<F>& diffuse, Vector<F> wo, Vector<F> u) {
    const Choice<F> through = choose(u.x, transmission_chance(diffuse));
    Vector<F> wi = sample_cosine<F>({through.rest, u.y});
    wi.z = select(through.yes, -wi.z, wi.z);
    return rough_sample(wi, evaluate(diffuse, wo, wi), wi.z != 0.0f, lobe_flag::diffuse);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
