#pragma once

#include <glimt/math/vector.h>

namespace glimt {

/// Three axes: the columns of a 3x3 matrix.
template <class F>
struct Basis {
    Vector<F> x{F(1), F(0), F(0)}, y{F(0), F(1), F(0)}, z{F(0), F(0), F(1)};
};

/// An origin and three axes: an affine map from local to world coordinates.
template <class F>
struct Frame {
    Point<F> origin{};
    Basis<F> axes{};
};

inline namespace GLIMT_ISA {

template <class To, class F>
constexpr Basis<To> cast(const Basis<F>& axes) {
    return {cast<To>(axes.x), cast<To>(axes.y), cast<To>(axes.z)};
}
template <class To, class F>
constexpr Frame<To> cast(const Frame<F>& frame) {
    return {cast<To>(frame.origin), cast<To>(frame.axes)};
}

template <class F>
constexpr Vector<F> to_world(const Basis<F>& axes, Vector<F> v) {
    return axes.x * v.x + axes.y * v.y + axes.z * v.z;
}
template <class F>
constexpr Point<F> to_world(const Frame<F>& frame, Point<F> p) {
    return frame.origin + to_world(frame.axes, as<Vector>(p));
}
/// Undoes `to_world`, for orthonormal axes.
template <class F>
constexpr Vector<F> to_local(const Basis<F>& axes, Vector<F> v) {
    return {dot(v, axes.x), dot(v, axes.y), dot(v, axes.z)};
}
template <class F>
constexpr Point<F> to_local(const Frame<F>& frame, Point<F> p) {
    return as<Point>(to_local(frame.axes, p - frame.origin));
}

/// Negative for axes that mirror.
template <class F>
constexpr F determinant(const Basis<F>& axes) {
    return dot(axes.x, cross(axes.y, axes.z));
}

/// `n` under the inverse transpose of any invertible axes, at some positive length.
template <class F>
Normal<F> to_world(const Basis<F>& axes, Normal<F> n) {
    const Basis<F> cofactors{cross(axes.y, axes.z), cross(axes.z, axes.x), cross(axes.x, axes.y)};
    return as<Normal>(to_world(cofactors, as<Vector>(n)) * copysign(F(1), dot(axes.x, cofactors.x)));
}

/// Right-handed orthonormal axes whose z is the given unit vector (Duff et al. 2017, "Building an Orthonormal Basis,
/// Revisited").
template <class F>
Basis<F> basis_around(Vector<F> z) {
    const F sign = copysign(F(1), z.z);
    const F a = F(-1) / (sign + z.z);
    const F b = z.x * z.y * a;
    return {{F(1) + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
