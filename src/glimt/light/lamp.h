#pragma once

#include <glimt/light/light_sample.h>

namespace glimt {

/// A point or spot light.
template <class F>
struct Lamp {
    Point<F> position;
    /// Of being picked from its group.
    F chance;
    Vector<F> axis;
    /// Light rises from nothing to full as the squared chord between the axis and a direction shrinks from
    /// `dark_chord` by 1 / `sharpness`. That is linear in the cosine, but stays exact for a narrow cone.
    F dark_chord;
    Rgb<F> intensity;
    F sharpness;
};

inline namespace GLIMT_ISA {

template <Real F>
LightSample<F> sample(const Lamp<F>& lamp, Point<F> from) {
    const Vector<F> to_lamp = lamp.position - from;
    const F distance = length(to_lamp);
    const Vector<F> direction = to_lamp * (1.0f / distance);
    const F x = clamp((lamp.dark_chord - length_squared(lamp.axis + direction)) * lamp.sharpness, 0.0f, 1.0f);
    const F share = x * x * (3.0f - 2.0f * x) / (square(distance) * lamp.chance);
    const F slack = shadow_slack * (distance + max_component(abs(lamp.position)));
    return {direction, select(distance > slack, lamp.intensity * share, Rgb<F>{}), infinity<F>,
            to_lamp - direction * slack};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
