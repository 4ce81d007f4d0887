#pragma once

#include <glimt/texture/texture.h>

namespace glimt {

/// What a surface gives off, where that may vary over it.
template <class F>
struct Glow {
    PaintRecord<F> radiance, opacity;
};

inline namespace GLIMT_ISA {

/// The radiance that rays find there on average: those that pass through find none. Only the lanes in `wanted` count.
template <Real F>
Rgb<F> evaluate(Glow<F> glow, const Textures& textures, const TexturePoint<F>& point, Mask<F> wanted) {
    glow.radiance.texture = select(wanted, glow.radiance.texture, none);
    glow.opacity.texture = select(wanted, glow.opacity.texture, none);
    return evaluate(glow.radiance, textures, point) * clamp(mean(evaluate(glow.opacity, textures, point)), 0.0f, 1.0f);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
