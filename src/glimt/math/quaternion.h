#pragma once

#include <glimt/math/frame.h>

namespace glimt {

/// A rotation, stored as glTF stores it: the axis times the sine of half the angle, then the cosine.
template <class F>
struct Quaternion {
    F x{}, y{}, z{}, w{1};
};

inline namespace GLIMT_ISA {

template <class F>
constexpr F dot(Quaternion<F> a, Quaternion<F> b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/// The rotation that `q` stands for at any length; none if it is zero.
template <std::floating_point F>
constexpr Basis<F> to_basis(Quaternion<F> q) {
    const F size = max(max(abs(q.x), abs(q.y)), max(abs(q.z), abs(q.w)));
    if (size == 0) return {};
    const F x = q.x / size, y = q.y / size, z = q.z / size, w = q.w / size;
    const F s = 2 / (x * x + y * y + z * z + w * w);
    return {{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
            {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
            {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
