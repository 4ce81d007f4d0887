#pragma once

#include <glimt/math/scalar.h>

namespace glimt {

/// A direction or a displacement.
template <class F>
struct Vector {
    F x{}, y{}, z{};
};
/// A position. There is no Point + Point.
template <class F>
struct Point {
    F x{}, y{}, z{};
};
/// A surface normal. It transforms by the inverse transpose.
template <class F>
struct Normal {
    F x{}, y{}, z{};
};
template <class F>
struct Vector2 {
    F x{}, y{};
};

template <template <class> class V>
concept Direction = std::same_as<V<float>, Vector<float>> || std::same_as<V<float>, Normal<float>>;
template <template <class> class V>
concept Triple = Direction<V> || std::same_as<V<float>, Point<float>>;

inline namespace GLIMT_ISA {

/// The same numbers in another precision, or in every lane.
template <class To, template <class> class V, class F>
    requires Triple<V>
constexpr V<To> cast(V<F> v) {
    return {To(v.x), To(v.y), To(v.z)};
}
/// The same numbers as another kind of triple: `as<Vector>(point)`.
template <template <class> class To, template <class> class V, class F>
    requires Triple<To> && Triple<V>
constexpr To<F> as(V<F> v) {
    return {v.x, v.y, v.z};
}
/// x, y or z for an axis of 0, 1 or 2.
template <template <class> class V, class F>
    requires Triple<V>
constexpr F component(const V<F>& v, int axis) {
    if (axis == 0) return v.x;
    return axis == 1 ? v.y : v.z;
}

template <template <class> class V, std::floating_point F>
    requires Triple<V>
constexpr bool operator==(V<F> a, V<F> b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
template <template <class> class V, class F>
    requires Direction<V>
constexpr V<F> operator-(V<F> v) {
    return {-v.x, -v.y, -v.z};
}
template <template <class> class V, class F>
    requires Direction<V>
constexpr V<F> operator+(V<F> a, V<F> b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <template <class> class V, class F>
    requires Direction<V>
constexpr V<F> operator-(V<F> a, V<F> b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <template <class> class V, class F>
    requires Direction<V>
constexpr V<F> operator*(V<F> v, Same<F> s) {
    return {v.x * s, v.y * s, v.z * s};
}
template <template <class> class V, class F>
    requires Direction<V>
constexpr V<F> operator*(Same<F> s, V<F> v) {
    return v * s;
}
template <template <class> class V, class F>
    requires Direction<V>
constexpr V<F> operator/(V<F> v, Same<F> s) {
    return {v.x / s, v.y / s, v.z / s};
}
template <class F>
constexpr Vector<F> operator-(Point<F> a, Point<F> b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class F>
constexpr Point<F> operator+(Point<F> p, Vector<F> v) {
    return {p.x + v.x, p.y + v.y, p.z + v.z};
}
template <class F>
constexpr Point<F> operator-(Point<F> p, Vector<F> v) {
    return {p.x - v.x, p.y - v.y, p.z - v.z};
}

template <template <class> class V, class F>
    requires Triple<V>
constexpr V<F> select(Mask<F> mask, V<F> yes, V<F> no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}
template <template <class> class V, class F>
    requires Triple<V>
constexpr V<F> min(V<F> a, V<F> b) {
    return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
template <template <class> class V, class F>
    requires Triple<V>
constexpr V<F> max(V<F> a, V<F> b) {
    return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}
/// The magnitude of each component.
template <template <class> class V, class F>
    requires Triple<V>
constexpr Vector<F> abs(V<F> v) {
    return {abs(v.x), abs(v.y), abs(v.z)};
}
template <class F>
constexpr F max_component(Vector<F> v) {
    return max(v.x, max(v.y, v.z));
}
template <template <class> class V, class F>
    requires Triple<V>
constexpr Mask<F> is_finite(V<F> v) {
    return abs(v.x) < F(infinity<F>) && abs(v.y) < F(infinity<F>) && abs(v.z) < F(infinity<F>);
}

template <template <class> class A, template <class> class B, class F>
    requires Direction<A> && Direction<B>
constexpr F dot(A<F> a, B<F> b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <template <class> class A, template <class> class B, class F>
    requires Direction<A> && Direction<B>
constexpr Vector<F> cross(A<F> a, B<F> b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <template <class> class V, class F>
    requires Direction<V>
constexpr F length_squared(V<F> v) {
    return dot(v, v);
}
template <template <class> class V, class F>
    requires Direction<V>
F length(V<F> v) {
    return sqrt(dot(v, v));
}
/// `v` at unit length, or `fallback` if its squared length is zero or too small for a normal number.
template <template <class> class V, class F>
    requires Direction<V>
V<F> normalize(V<F> v, V<F> fallback = {}) {
    const F squared = dot(v, v);
    return select(squared >= F(std::numeric_limits<Scalar<F>>::min()), v * (F(1) / sqrt(squared)), fallback);
}

/// Like `normalize`, but slower, right at every finite length, and exact along a coordinate axis.
template <template <class> class V, std::floating_point F>
    requires Direction<V>
V<F> direction_of(V<F> v, V<F> fallback = {}) {
    const F size = max_component(abs(v));
    if (size == 0 || !is_finite(v)) return fallback;
    const V<F> scaled = v / size;
    return scaled / length(scaled);
}

/// The part of `v` along `axis`, which may have any length; zero if it has none.
template <class F>
constexpr Vector<F> projection(Vector<F> v, Vector<F> axis) {
    const F squared = length_squared(axis);
    return axis * (dot(v, axis) / select(squared > F(0), squared, F(1)));
}
/// The part of `v` across `axis`.
template <class F>
constexpr Vector<F> rejection(Vector<F> v, Vector<F> axis) {
    return v - projection(v, axis);
}
/// The signed volume that three vectors span: positive if they have the handedness of x, y and z.
template <class F>
constexpr F triple_product(Vector<F> a, Vector<F> b, Vector<F> c) {
    return dot(a, cross(b, c));
}
/// The torque about `pivot` of a force that acts at `p`.
template <class F>
constexpr Vector<F> torque(Point<F> pivot, Point<F> p, Vector<F> force) {
    return cross(p - pivot, force);
}

/// The mirror image of `v` about the unit normal `n`. Both `v` and the result leave the surface, as in pbrt;
/// GLSL's `reflect(i, n)` is `reflect(-i, n)`.
template <template <class> class N, class F>
    requires Direction<N>
constexpr Vector<F> reflect(Vector<F> v, N<F> n) {
    return as<Vector>(n) * (F(2) * dot(v, n)) - v;
}
/// Snell's law for unit vectors. `v` leaves the surface on the side of `n` and the result on the other, whose index of
/// refraction is `eta` times as high. Total internal reflection gives the zero vector.
template <template <class> class N, class F>
    requires Direction<N>
Vector<F> refract(Vector<F> v, N<F> n, Same<F> eta) {
    const F cosine = dot(v, n);
    const Vector<F> along_surface = (as<Vector>(n) * cosine - v) / eta;
    const F far_cosine_squared = F(1) - length_squared(along_surface);
    return select(far_cosine_squared >= F(0), along_surface - as<Vector>(n) * safe_sqrt(far_cosine_squared),
                  Vector<F>{});
}

template <std::floating_point F>
constexpr bool operator==(Vector2<F> a, Vector2<F> b) {
    return a.x == b.x && a.y == b.y;
}
template <class F>
constexpr Vector2<F> operator+(Vector2<F> a, Vector2<F> b) {
    return {a.x + b.x, a.y + b.y};
}
template <class F>
constexpr Vector2<F> operator-(Vector2<F> a, Vector2<F> b) {
    return {a.x - b.x, a.y - b.y};
}
template <class F>
constexpr Vector2<F> operator*(Vector2<F> v, Same<F> s) {
    return {v.x * s, v.y * s};
}
template <class F>
constexpr Vector2<F> select(Mask<F> mask, Vector2<F> yes, Vector2<F> no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y)};
}
template <class F>
constexpr F dot(Vector2<F> a, Vector2<F> b) {
    return a.x * b.x + a.y * b.y;
}
/// Positive when `b` lies counter-clockwise of `a`.
template <class F>
constexpr F cross(Vector2<F> a, Vector2<F> b) {
    return a.x * b.y - a.y * b.x;
}
/// A quarter turn counter-clockwise.
template <class F>
constexpr Vector2<F> perpendicular(Vector2<F> v) {
    return {-v.y, v.x};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
