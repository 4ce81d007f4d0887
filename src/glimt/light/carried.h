#pragma once

// A light that moves is sampled where it is when the shutter opens, from a point that is taken back there with it.

#include <glimt/light/light_sample.h>
#include <glimt/scene/sweep.h>
#include <glimt/simd/records.h>

#include <span>

namespace glimt::inline GLIMT_ISA {

/// From a thing's place at the opening to its place at a ray's time, and back.
template <class F>
struct Shift {
    Frame<F> forth, back;
};

/// `which` is an index into `sweeps`, or `none` for no shift.
template <Real F>
[[gnu::noinline]] Shift<F> shift_at(std::span<const Sweep> sweeps, UintOf<F> which, F time) {
    Shift<F> shift{cast<F>(Frame<float>{}), cast<F>(Frame<float>{})};
    for_each_lane(which != none, [&](int i) {
        const auto set_frame = [i](Frame<F>& to, const Frame<double>& from) {
            set_lane(to.origin, i, cast<float>(from.origin));
            set_lane(to.axes.x, i, cast<float>(from.axes.x));
            set_lane(to.axes.y, i, cast<float>(from.axes.y));
            set_lane(to.axes.z, i, cast<float>(from.axes.z));
        };
        const Frame<double> forth = frame_at(sweeps[lane(which, i)], lane(time, i));
        const std::optional<Frame<double>> back = inverse(forth);
        set_frame(shift.forth, forth);
        if (back) set_frame(shift.back, *back);
    });
    return shift;
}

/// By how much it widens the solid angle about a direction whose length it multiplies by `stretch`.
template <Real F>
F widening(const Shift<F>& shift, F stretch) {
    return abs(determinant(shift.forth.axes)) / (stretch * stretch * stretch);
}

/// A sample that was taken from `from`, once that is shifted back. Rounding in both shifts shortens its shadow ray.
template <Real F>
LightSample<F> carried(const LightSample<F>& light, const Shift<F>& shift, Point<F> from, bool is_infinitely_far) {
    const Vector<F> along = to_world(shift.forth.axes, light.direction), span = to_world(shift.forth.axes, light.span);
    const F stretch = length(along), wider = widening(shift, stretch);
    const Vector<F> direction = along * (1.0f / stretch);
    const F slack = 64 * shadow_slack * (length(span) + max_component(abs(from) + abs(shift.forth.origin)));
    return {direction, light.weight * select(light.is_delta, F(1), wider), light.pdf / wider,
            is_infinitely_far ? direction : span - direction * min(slack, 0.5f * length(span))};
}

}  // namespace glimt::inline GLIMT_ISA
