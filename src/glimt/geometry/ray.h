#pragma once

#include <glimt/math/frame.h>

namespace glimt {

/// The direction may have any length, and t is measured in that length. Every intersection looks at the t in
/// (t_min, t_max], so by default a ray does not hit a surface on which it starts exactly.
template <class F>
struct Ray {
    Point<F> origin{};
    Vector<F> direction{};
};

/// The stretch of a ray within a solid, as values of t.
template <class F>
struct Passage {
    F entry{}, exit{};
};

inline namespace GLIMT_ISA {

template <class To, class F>
constexpr Ray<To> cast(const Ray<F>& ray) {
    return {cast<To>(ray.origin), cast<To>(ray.direction)};
}

template <class F>
constexpr Point<F> at(const Ray<F>& ray, Same<F> t) {
    return ray.origin + ray.direction * t;
}

/// The direction is not normalised, so each t names the same point as before.
template <class F>
constexpr Ray<F> to_world(const Frame<F>& frame, const Ray<F>& ray) {
    return {to_world(frame, ray.origin), to_world(frame.axes, ray.direction)};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
