#pragma once

#include <glimt/sampling/spectrum.h>
#include <glimt/texture/texture.h>

namespace glimt {

/// What a surface gives off, where that may vary over it or with direction.
template <class F>
struct Emission {
    ParamRecord<F> radiance, opacity, clearcoat;
};

inline namespace GLIMT_ISA {

/// The share of emitted light that leaves a clearcoat at this cosine, by KHR_materials_clearcoat.
template <Real F>
F through_clearcoat(Spectrum<F> clearcoat, F cosine) {
    const F grazing = max(1.0f - abs(cosine), F(0));
    return 1.0f - clamp(mean(clearcoat), 0.0f, 1.0f) * (0.04f + 0.96f * (square(square(grazing)) * grazing));
}

/// The radiance that rays along the unit vector `direction` find there on average: those that pass through find none.
/// Only the lanes in `wanted` count.
template <Real F>
Spectrum<F> evaluate(const Emission<F>& emission, const Textures& textures, const TexturePoint<F>& point,
                     Vector<F> direction, Mask<F> wanted) {
    const auto color_of = [&](const ParamRecord<F>& param) {
        return evaluate(ParamRecord<F>{param.value, select(wanted, param.texture, none)}, textures, point);
    };
    return color_of(emission.radiance) *
           (clamp(mean(color_of(emission.opacity)), 0.0f, 1.0f) *
            through_clearcoat(color_of(emission.clearcoat), dot(point.normal, direction)));
}

}  // namespace GLIMT_ISA
}  // namespace glimt
