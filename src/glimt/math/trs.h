#pragma once

#include <glimt/math/quaternion.h>

namespace glimt {

/// A decomposed transform: scale, then rotate, then translate.
template <class F>
struct Trs {
    Vector<F> translation{};
    Quaternion<F> rotation{};
    Vector<F> scale{1, 1, 1};
};

template <class F>
struct Decomposition {
    Trs<F> parts{};
    /// The shear that `parts` omits: the sine of the largest angle between an axis and its orthogonalised direction.
    F shear{};
};

inline namespace GLIMT_ISA {

template <std::floating_point F>
constexpr Frame<F> compose(const Trs<F>& parts) {
    return {as<Point>(parts.translation), to_basis(parts.rotation) * scaling(parts.scale)};
}

/// Undoes `compose`, up to which axis mirrors: here it is always x whose scale is negative. Scales may be zero.
template <std::floating_point F>
Decomposition<F> decompose(const Frame<F>& frame) {
    const auto& [x, y, z] = frame.axes;
    Basis<F> upright = orthonormalize(frame.axes);
    if (mirrors(upright)) upright.x = -upright.x;
    const auto lean = [](Vector<F> given, Vector<F> unit) { return length(cross(direction_of(given), unit)); };
    return {.parts = {as<Vector>(frame.origin),
                      to_quaternion(upright),
                      {dot(x, upright.x), dot(y, upright.y), dot(z, upright.z)}},
            .shear = max(lean(y, upright.y), lean(z, upright.z))};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
